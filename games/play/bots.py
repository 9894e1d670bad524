"""Seating bots, and keeping them in chips. `games.strategy.bots` chooses their moves."""

from games.play import chips
from games.play.seat import Participant
from games.play.table import TableState
from games.play.vacancies import seats_for_bots

_WORDS = {
    "easy": "Deuce Trey Button Biscuit Pebble Doodle Muffin Clover Tumble Wobble",
    "steady": "Pip Cater Cup Felt Chip Baize Oak Anchor Ledger Tally",
    "sharp": "Cinque Sice Ivory Razor Flint Falcon Viper Onyx Sabre Lynx",
}
# A name goes with one level, which has one for each seat. No user can take a name with a space.
NAMES = {level: [f"Bot {word}" for word in words.split()] for level, words in _WORDS.items()}
BOT_NAMES = [name for names in NAMES.values() for name in names]
COMPANY = ("steady", "easy")  # The levels of those that "Play now" provides.


def seat_bot(table: TableState, level: str, name: str = "") -> TableState:
    taken = {seat.who.name for seat in table.seats}
    name = name or next(name for name in NAMES[level] if name not in taken)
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
