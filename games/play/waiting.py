"""What a table is waiting for, and what those who wait can do about it.

Nobody waits for nobody: whatever the others do, a player who stays comes to a move of their own or
to a button within a minute, plus at most `STALL_SECONDS` for each other person at the table.
"""

from enum import StrEnum
from typing import NamedTuple

from games.play.lineup import Status, could_come_back, lineup, not_ready, status
from games.play.seat import Participant
from games.play.table import TableState
from games.play.timing import STALL_SECONDS, movers
from games.play.vacancies import seats_for_bots


class Reason(StrEnum):
    MOVE = "move"
    NEXT_ROUND = "next_round"
    PAUSE = "pause"
    COMEBACK = "comeback"  # Of somebody who is sitting out, or is out of chips.
    KEPT_SEATS = "kept_seats"
    PLAYERS = "players"
    START = "start"


class Remedy(StrEnum):
    """A command of the host's that would shorten the wait."""

    ADD_BOT = "add_bot"
    START = "start"
    RESUME = "resume"


class Wait(NamedTuple):
    reason: Reason
    who: list[Participant]
    stalls_at: float | None  # From then on, whoever is waiting is offered another table.


def current_wait(table: TableState) -> Wait | None:
    if table.ending:
        return None
    stalls_at = table.since + STALL_SECONDS
    if seats := movers(table):
        silent = any(seat.timeouts or table.away_since(seat.who) is not None for seat in seats)
        return Wait(Reason.MOVE, [seat.who for seat in seats], table.since if silent else stalls_at)
    host = [table.host] if table.host else []
    if table.held_until:
        return Wait(Reason.COMEBACK, [seat.who for seat in could_come_back(table)], table.since)
    if status(table) is Status.PLAYING:
        if table.pause:
            return Wait(Reason.PAUSE, host, stalls_at)
        return Wait(Reason.NEXT_ROUND, [seat.who for seat in not_ready(table)], None)
    if table.terms.private and lineup(table):
        return Wait(Reason.START, host, stalls_at)
    if table.reservations:
        return Wait(Reason.KEPT_SEATS, [each.who for each in table.reservations], stalls_at)
    if idle := [seat.who for seat in table.seats if seat.idle_since is not None]:
        return Wait(Reason.COMEBACK, idle, table.since)
    return Wait(Reason.PLAYERS, [], stalls_at)


def remedies(table: TableState) -> list[Remedy]:
    if table.in_play or table.ending:
        return []
    if status(table) is Status.PLAYING:
        return [Remedy.RESUME] if table.pause else []
    found = [Remedy.ADD_BOT] if seats_for_bots(table) else []
    return [*found, Remedy.START] if lineup(table) and not table.started else found


def take_over_at(table: TableState) -> float | None:
    """From when a player may take the place of a host who is away."""
    since = table.away_since(table.host) if table.host and not table.ending else None
    return None if since is None else since + STALL_SECONDS
