"""Tournaments, made and played along the paths that production takes."""

from clubs.actions.tournament_change import change
from clubs.actions.tournaments import advance_due
from clubs.forms.new_tournament import NewTournamentForm
from clubs.models import Tournament
from clubs.tournament.commands.entering import Join
from clubs.tournament.commands.organising import Start
from games.store.loading import load
from tests.builders import begin_round, finish_round


def make_tournament(organiser, players=(), **fields):
    defaults = {"variant": "poker-dice", "stages": 1, "rounds": 1, "seconds": 600}
    form = NewTournamentForm(organiser, defaults | fields)
    assert form.is_valid(), form.errors
    tournament = form.save()
    for player in players:
        change(tournament.code, Join(player.id))
    return fresh(tournament)


def fresh(tournament):
    return Tournament.objects.get(id=tournament.id)


def start(tournament):
    """Gives the new stage's tables."""
    state = change(tournament.code, Start(tournament.organiser_id))
    return [each.table for each in tournament.tables.filter(stage=state.stage).order_by("number")]


def play_out(table):
    while not load(table.code).ending:
        begin_round(table)
        finish_round(table)


def play_stage(tournament):
    """Start the next stage, and play and score it. Gives the tournament then."""
    for table in start(tournament):
        play_out(table)
    advance_due()
    return fresh(tournament)


def play_to_the_end(tournament):
    while not (tournament := play_stage(tournament)).ended_at:
        pass
    return tournament
