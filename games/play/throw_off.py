"""The throw-off: one more round, among those who end a match level in first place."""

from hashlib import sha256

from msgspec.structs import replace

from games.play import chips
from games.play.seat import SeatState, ThrowOff
from games.play.table import TableState
from games.rules.house_rules import HouseRules, StyleName, Ties

STAKE = 1


def rules(tables: HouseRules) -> HouseRules:
    return replace(tables, style=StyleName.POT, layout=False, min_bet=STAKE, ties=Ties.REROLL)


def call(table: TableState) -> TableState:
    """Once the agreed rounds are over. With no tie, or none that can stake, nothing changes."""
    first = {standing.who.key for standing in chips.standings(table) if standing.place == 1}
    tied = [seat for seat in table.seats if seat.who.key in first and seat.stack]
    if len(tied) < 2:
        return table
    for seat in tied:
        table = _mark(table, seat, ThrowOff.TIED)
    # Nobody knows the round's secret yet, and anybody can check the draw once it is revealed.
    draw = int(sha256(f"{table.secret}:leader".encode()).hexdigest(), 16)
    numbers = tuple(seat.number for seat in tied)
    return replace(table, tied=numbers, lead=numbers[draw % len(numbers)])


def award(table: TableState, winner: SeatState) -> TableState:
    return replace(_mark(table, winner, ThrowOff.WON), tied=(winner.number,))


def award_if_unopposed(table: TableState) -> TableState:
    """Whoever leaves before it is dealt concedes it."""
    staying = [seat for seat in table.seats if seat.number in table.tied]
    return award(table, staying[0]) if len(staying) == 1 else table


def _mark(table: TableState, seat: SeatState, result: ThrowOff) -> TableState:
    return chips.with_score(table, replace(chips.score_of(table, seat.who), throw_off=result))
