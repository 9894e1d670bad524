from typing import NamedTuple, Protocol

from games.play.effects import Effect
from games.play.table import Table
from games.play.upkeep import carry_on
from games.rules.values import replace


class Command(Protocol):
    """Something asked of a table by a person, a bot, the clock or an admin."""

    def apply(self, table: Table, now: float) -> Table:
        """The table with the command carried out. Raises `Refused`."""


class Change(NamedTuple):
    before: Table
    after: Table
    effects: tuple[Effect, ...]


def step(
    table: Table, command: Command, now: float, next_secret: str
) -> tuple[Table, tuple[Effect, ...]]:
    """The next table, and what must be done outside it. The same table if nothing changed."""
    after = carry_on(command.apply(table, now), now, next_secret)
    if after == table:
        return table, ()
    return replace(after, version=table.version + 1, touched=now, effects=()), after.effects
