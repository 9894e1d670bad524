"""Who sits where in a stage, and on what terms."""

from itertools import islice
from math import ceil
from random import Random

from clubs.tournament.scoring import standings
from clubs.tournament.state import Match, Plan, TournamentState
from games.play.table import Terms
from games.rules.styles import style_of

STAKES_IN_A_STACK = 100


def table_sizes(players: int, table_size: int) -> list[int]:
    """As few tables as will do, the larger first."""
    tables = ceil(players / table_size)
    size, larger = divmod(players, tables)
    return [size + 1] * larger + [size] * (tables - larger)


def rounds_at(plan: Plan, players: int) -> int:
    """Where the bank or the lead passes round, everybody has it equally often."""
    passes = style_of(plan.rules).lead_passes(plan.rules) and not plan.house_banks
    return ceil(plan.rounds / players) * players if passes else plan.rounds


def next_stage(tournament: TournamentState, draw: Random) -> tuple[Match, ...]:
    """No tables, if fewer than two are left to seat."""
    plan = tournament.plan
    players = [each.entrant.user for each in standings(tournament) if not each.entrant.out]
    if len(players) < 2:
        return ()
    if tournament.stage == 0:
        draw.shuffle(players)
    elif tournament.stage == plan.stages:
        players = players[: plan.table_size]
    queue = iter(players)
    return tuple(
        Match(tuple(draw.sample(list(islice(queue, size)), size)))
        for size in table_sizes(len(players), plan.table_size)
    )


def terms(tournament: TournamentState, match: Match, code: str, name: str, private: bool) -> Terms:
    """For a table of the stage under way, in the tournament that has this code."""
    plan, players = tournament.plan, len(match.players)
    return Terms(
        name=name,
        variant=plan.variant,
        rules=plan.rules,
        seats=players + plan.house_banks,
        buy_in=STAKES_IN_A_STACK * plan.rules.min_bet,
        seconds=plan.seconds,
        rounds=rounds_at(plan, players),
        private=private,
        house_banks=plan.house_banks,
        throw_off=tournament.final_begun,
        for_points=True,
        programs=plan.programs,
        hostless=True,
        tournament=code,
    )
