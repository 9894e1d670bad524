from msgspec.structs import replace

from games.play import bots
from games.play.commands.seating import Reserve
from games.play.seat import Participant
from games.play.table import TableState
from games.play.timing import WEEK
from games.rules.values import Value


class Practise(Value):
    """Seat bots of one level at a new private table, which deals as soon as its host sits."""

    level: str

    def apply(self, table: TableState, now: float) -> TableState:
        for _ in bots.COMPANY:
            table = bots.seat_bot(table, self.level)
        return replace(table, started=True)


class Challenge(Value):
    """Seat one bot at a new hostless match, and keep the other seat for its challenger."""

    who: Participant
    level: str

    def apply(self, table: TableState, now: float) -> TableState:
        table = bots.seat_bot(replace(table, host=None), self.level)
        return Reserve(self.who, WEEK).apply(table, now)
