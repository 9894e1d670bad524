"""Who would be dealt into the next round, in what order, and so whether the table can play."""

from enum import StrEnum

from games.play.seat import SeatState
from games.play.table import TableState
from games.rules.styles import style_of


class Status(StrEnum):
    WAITING = "waiting"
    PLAYING = "playing"
    FINISHED = "finished"


def lineup(table: TableState) -> list[SeatState]:
    """The next round's players in playing order, or nobody if there can be no round."""
    seats = [s for s in table.seats if s.stack and (s.out_from is None or table.is_match)]
    if table.tied:
        seats = [seat for seat in seats if seat.number in table.tied]
    if len(seats) < 2 or not (table.match_begun or any(seat.who.user for seat in seats)):
        return []
    if table.terms.house_banks and not table.tied:
        return seats
    seats.sort(key=lambda seat: (seat.number < table.lead, seat.number))
    if table.tied:
        return seats
    style = style_of(table.terms.rules)
    for first, seat in enumerate(seats):
        if style.can_lead(seat.stack, len(seats)):
            return seats[first:] + seats[:first]
    return []


def status(table: TableState) -> Status:
    if table.ending:
        return Status.FINISHED
    if table.in_play or (table.started and lineup(table)):
        return Status.PLAYING
    return Status.WAITING


def people_playing(table: TableState) -> list[SeatState]:
    """The people who are to be dealt in and will make their own moves."""
    return [seat for seat in lineup(table) if seat.who.user and seat.out_from is None]


def could_come_back(table: TableState) -> list[SeatState]:
    """The people who have chips and something to play for, and are sitting out."""
    seats = [seat for seat in table.seats if seat.stack and seat.out_from is not None]
    return [seat for seat in seats if seat.number in table.tied] if table.tied else seats


def not_ready(table: TableState) -> list[SeatState]:
    """Those who can shorten the break between rounds."""
    if table.in_play or table.pause or status(table) is not Status.PLAYING:
        return []
    return [seat for seat in people_playing(table) if not seat.ready]
