from msgspec.structs import replace

from games.play import bots
from games.play.table import TableState
from games.rules.values import Value


class Practise(Value):
    """Seat bots of one level at a new private table, which deals as soon as its host sits."""

    level: str

    def apply(self, table: TableState, now: float) -> TableState:
        for _ in bots.COMPANY:
            table = bots.seat_bot(table, self.level)
        return replace(table, started=True)
