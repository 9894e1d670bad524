from collections.abc import Callable, Iterable
from typing import NamedTuple, Protocol

from msgspec.structs import replace

from games.play.effects import Effect
from games.play.table import TableState
from games.play.upkeep import advance


class Command(Protocol):
    """Something asked of a table by a person, a bot, the clock or an admin."""

    def apply(self, table: TableState, now: float) -> TableState:
        """The table with the command carried out. Raises `Refused`."""


class Change(NamedTuple):
    before: TableState
    after: TableState
    effects: tuple[Effect, ...]


def step(
    table: TableState, command: Command, now: float, next_secret: str
) -> tuple[TableState, tuple[Effect, ...]]:
    """The next table, and what must be done outside it. The same table if nothing changed."""
    after = advance(command.apply(table, now), now, next_secret)
    if after == table:
        return table, ()
    return replace(after, version=table.version + 1, touched=now, effects=()), after.effects


def step_all(
    table: TableState, commands: Iterable[Command], now: float, new_secret: Callable[[], str]
) -> Change:
    """All of the commands, one after another, or none."""
    after, effects = table, tuple[Effect, ...]()
    for command in commands:
        after, more = step(after, command, now, new_secret())
        effects += more
    return Change(table, after, effects)
