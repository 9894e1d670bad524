"""The house as banker: a seat that the house funds, and whose one throw is made as a bot's is."""

from games.play import chips
from games.play.seat import HOUSE
from games.play.table import TableState

SEAT = 0  # The lowest, so that seat order is playing order.


def take_seat(table: TableState) -> TableState:
    return chips.buy_in(table, SEAT, HOUSE, _cover(table))


def refill(table: TableState) -> TableState:
    seat, cover = table.seats[SEAT], _cover(table)
    return chips.top_up(table, seat, cover) if seat.stack < cover else table


def _cover(table: TableState) -> int:
    """Enough to pay the limit to every other seat."""
    return table.terms.rules.max_bet * (table.terms.seats - 1)
