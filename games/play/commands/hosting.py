"""What the host may do. Asked during a round, each takes effect when the round ends."""

from msgspec.structs import replace

from games.play import chips
from games.play.commands import checks
from games.play.commands.seating import open_seats, stand_up
from games.play.effects import Note
from games.play.lineup import Status, lineup, status
from games.play.seat import Leaving, Participant
from games.play.table import TableState
from games.rules.refusal import Refused
from games.rules.refusal import gettext_noop as _
from games.rules.values import Value

# One for each seat. No user can take a name with a space in it.
BOT_NAMES = [
    f"Bot {word}"
    for word in ["Pip", "Deuce", "Trey", "Cater", "Cinque", "Sice", "Cup", "Felt", "Chip", "Ivory"]
]


class Start(Value):
    user: int
    first: int | None = None
    rounds: int | None = None

    def apply(self, table: TableState, now: float) -> TableState:
        checks.hosting(table, self.user)
        if table.started:
            raise Refused("started", _("This game has already started."))
        if self.rounds:
            table = replace(table, terms=replace(table.terms, rounds=self.rounds))
            table = replace(table, seats=tuple(replace(s, idle_since=None) for s in table.seats))
        if self.first is not None:
            table = replace(table, lead=checks.occupied(table, self.first).number)
        if not lineup(table):
            raise Refused("too_few", _("A game needs two players, one of them a person."))
        return replace(table, started=True)


class AddBot(Value):
    user: int
    level: str
    name: str = ""  # Else the first that is free.

    def apply(self, table: TableState, now: float) -> TableState:
        checks.hosting(table, self.user)
        checks.joinable(table)
        numbers = open_seats(table, Participant("", level=self.level))
        if not numbers:
            raise Refused("table_full", _("This table is full."))
        taken = {seat.who.name for seat in table.seats}
        name = self.name or next(name for name in BOT_NAMES if name not in taken)
        return chips.buy_in(table, numbers[0], Participant(name, level=self.level))


class Remove(Value):
    user: int
    seat: int

    def apply(self, table: TableState, now: float) -> TableState:
        checks.hosting(table, self.user)
        if table.match_begun:
            raise Refused("match_begun", _("Nobody can be removed from a match in play."))
        seat = checks.occupied(table, self.seat)
        if seat.who.user and seat.who.user not in (self.user, *table.removed):
            table = replace(table, removed=(*table.removed, seat.who.user))
        return stand_up(table, seat, seat.leaving or Leaving.AFTER_ROUND, now)


class SetClock(Value):
    user: int
    seconds: int

    def apply(self, table: TableState, now: float) -> TableState:
        checks.hosting(table, self.user)
        terms = replace(table.terms, seconds=self.seconds)
        return replace(table, terms=terms).with_effect(Note.CLOCK_CHANGED)


class Pause(Value):
    user: int
    seconds: int

    def apply(self, table: TableState, now: float) -> TableState:
        checks.hosting(table, self.user)
        if table.pause or status(table) is not Status.PLAYING:
            raise Refused("not_playing", _("Only a game that is running can be paused."))
        since = table.since if table.in_play else now
        return replace(table, pause=self.seconds, since=since).with_effect(Note.PAUSED)


class Resume(Value):
    user: int

    def apply(self, table: TableState, now: float) -> TableState:
        checks.hosting(table, self.user)
        if not table.pause:
            raise Refused("not_paused", _("The game is not paused."))
        since = table.since if table.in_play else now  # A break's warning before the deal.
        return replace(table, pause=0, since=since).with_effect(Note.RESUMED)


class End(Value):
    user: int

    def apply(self, table: TableState, now: float) -> TableState:
        checks.hosting(table, self.user)
        return replace(table, ending_since=table.ending_since or now)
