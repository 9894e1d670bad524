"""Seating bots, and keeping them in chips. `games.strategy.bots` chooses their moves."""

from games.play import chips
from games.play.seat import Participant
from games.play.table import TableState
from games.play.vacancies import seats_for_bots

# One for each seat. No user can take a name with a space in it.
BOT_NAMES = [
    f"Bot {word}"
    for word in ["Pip", "Deuce", "Trey", "Cater", "Cinque", "Sice", "Cup", "Felt", "Chip", "Ivory"]
]
COMPANY = ("easy", "steady")  # The levels of those that "Play now" provides.


def seat_bot(table: TableState, level: str, name: str = "") -> TableState:
    taken = {seat.who.name for seat in table.seats}
    name = name or next(name for name in BOT_NAMES if name not in taken)
    return chips.buy_in(table, seats_for_bots(table)[0], Participant(name, level=level))


def keep_company(table: TableState) -> TableState:
    """Bring in bots for somebody who pressed "Play now", and has nobody to play with."""
    if not table.promised_game:
        return table
    players = [s.who for s in table.seats if s.who.level or (s.stack and s.out_from is None)]
    players += [reservation.who for reservation in table.reservations]
    if len(players) == 1 and players[0].user in table.promised_game:
        for level in COMPANY:
            if len(seats_for_bots(table)) > len(table.reservations):
                table = seat_bot(table, level)
    return table


def top_up_broke(table: TableState) -> TableState:
    for seat in table.seats:
        if seat.who.level and not seat.stack:
            table = chips.top_up(table, seat)
    return table
