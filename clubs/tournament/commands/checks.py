"""Conditions that several commands share. Each raises `Refused`."""

from clubs.tournament.state import TournamentState
from games.rules.refusal import Refused
from games.rules.refusal import gettext_noop as _


def not_over(tournament: TournamentState) -> None:
    if tournament.over:
        raise Refused("finished", _("This tournament is over."))


def organising(tournament: TournamentState, user: int) -> None:
    if user != tournament.organiser:
        raise Refused("not_organiser", _("Only the organiser can do that."))
    not_over(tournament)


def impartial(tournament: TournamentState, user: int) -> None:
    if tournament.final_begun and tournament.entrant(user):
        text = _("The final has begun, so an organiser who plays cannot cancel or remove anybody.")
        raise Refused("final_begun", text)
