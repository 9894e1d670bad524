"""Taking a seat, sitting out, topping up and leaving."""

from msgspec.structs import replace

from games.play import chips
from games.play.commands import checks
from games.play.seat import Leaving, Participant, SeatState
from games.play.table import TableState
from games.rules.refusal import Refused
from games.rules.refusal import gettext_noop as _
from games.rules.values import Value


class Sit(Value):
    who: Participant
    seat: int | None = None

    def apply(self, table: TableState, now: float) -> TableState:
        checks.joinable(table)
        if any(seat.who.key == self.who.key for seat in table.seats):
            raise Refused("already_seated", _("You already have a seat at this table."))
        checks.not_removed(table, self.who.user)
        numbers = open_seats(table, self.who)
        if not numbers:
            raise Refused("table_full", _("This table is full."))
        number = numbers[0] if self.seat is None else self.seat
        if number not in numbers:
            raise Refused("seat_taken", _("That seat is not free. Choose another."))
        if bot := table.seat(number):
            table = stand_up(table, bot, Leaving.AFTER_ROUND, now)
        if table.seat(number):
            number += table.terms.seats  # Behind the bot, until its round ends.
        if table.terms.practice and any(seat.who.user for seat in table.seats):
            table = replace(table, terms=replace(table.terms, hints=False, practice=False))
        return chips.buy_in(replace(table, host=table.host or self.who), number, self.who)


def open_seats(table: TableState, who: Participant | None = None) -> list[int]:
    """Where somebody may sit: the free seats or, for a person at a full open table, a bot's."""
    taken = {seat.number for seat in table.seats}
    free = [number for number in range(table.terms.seats) if number not in taken]
    host = table.host if table.terms.private else None
    waits_for_host = host and all(seat.who.key != host.key for seat in table.seats)
    if len(free) == 1 and host and waits_for_host and not (who and who.key == host.key):
        free = []
    if free or table.is_match or (who and who.level):
        return free
    bots = [s for s in table.seats if s.who.level and s.number + table.terms.seats not in taken]
    return [bot.number for bot in sorted(bots, key=table.playing)]


def stand_up(table: TableState, seat: SeatState, leaving: Leaving, now: float) -> TableState:
    if not table.playing(seat):
        return chips.pay_out(table, seat)
    since = seat.leaving_since if seat.leaving else now
    return table.with_seat(replace(seat, leaving=leaving, leaving_since=since))


class Leave(Value):
    user: int
    leaving: Leaving = Leaving.NOW

    def apply(self, table: TableState, now: float) -> TableState:
        return stand_up(table, checks.seated(table, self.user), self.leaving, now)


class SitOut(Value):
    user: int

    def apply(self, table: TableState, now: float) -> TableState:
        return sit_out(table, checks.seated(table, self.user))


def sit_out(table: TableState, seat: SeatState) -> TableState:
    return table.with_seat(replace(seat, out_from=seat.out_from or table.dealt + 1))


class SitIn(Value):
    """Come back from sitting out, or stay after all."""

    user: int

    def apply(self, table: TableState, now: float) -> TableState:
        seat = checks.seated(table, self.user)
        checks.not_removed(table, self.user)
        return table.with_seat(replace(seat, out_from=None, timeouts=0, leaving=None))


class TopUp(Value):
    user: int

    def apply(self, table: TableState, now: float) -> TableState:
        seat = checks.seated(table, self.user)
        if why := why_no_top_up(table, seat):
            raise Refused(*why)
        return chips.top_up(table, seat)


def why_no_top_up(table: TableState, seat: SeatState) -> tuple[str, str] | None:
    """The code and the text of a refusal."""
    if table.match_begun:
        return "match_begun", _("There is no topping up in a match.")
    if table.playing(seat):
        return "round_in_play", _("Top up when this round is over.")
    if seat.stack >= table.terms.buy_in:
        return "stack_full", _("You already have the buy-in or more.")
    return None
