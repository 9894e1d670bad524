"""`change` for the event loop, with a short cut for the commands that make up a game.

The table is remembered from its last change here, so it need not be loaded, and is saved in a batch
with others. A remembered table may be stale. Saving finds that out by its version, but a refusal
would not, so whatever the short cut cannot save goes the long way.
"""

import asyncio
import time
from collections.abc import Iterable
from dataclasses import dataclass
from weakref import WeakValueDictionary

from games.actions.change import change, new_secret
from games.live import batches, failures
from games.live.threads import run_db
from games.play.step import Change, Command, step
from games.play.table import TableState
from games.rules.refusal import Refused
from games.store.saving import can_go_together


@dataclass(eq=False)
class PendingCommand:
    command: Command
    done: TableState | None = None  # The table after it.
    in_doubt: bool = False


class TableQueue:
    """One table's commands in this process, one after another. It lasts while a socket holds it."""

    def __init__(self, code: str) -> None:
        self._code = code
        self._table: TableState | None = None
        self._lock = asyncio.Lock()
        self._waiting: list[PendingCommand] = []

    async def change(self, command: Command) -> TableState:
        self._waiting.append(asked := PendingCommand(command))
        try:
            await asyncio.sleep(0)  # Those that came in with it, such as `ready`, join it.
            async with self._lock:
                if not asked.done:  # Else an earlier command took it along.
                    await self._short_cut()
                return asked.done or await self._long_way(asked)
        finally:
            self._waiting.remove(asked)

    async def _short_cut(self) -> None:
        """Do all the commands that are waiting, or none."""
        together = [asked for asked in self._waiting if not asked.done]
        made = self._table and _compute(self._table, (asked.command for asked in together))
        try:
            if made and await batches.save(made):
                self._table = made.after
                for asked in together:
                    asked.done = made.after
        except batches.InDoubt:
            for asked in together:
                asked.in_doubt = True

    async def _long_way(self, asked: PendingCommand) -> TableState:
        try:
            self._table = await run_db(change, self._code, asked.command)
        except Exception as error:
            if asked.in_doubt:  # A refusal may only mean that the short cut did it after all.
                raise failures.unconfirmed() from error
            raise
        return self._table


def _compute(before: TableState, commands: Iterable[Command]) -> Change | None:
    made = Change(before, before, ())
    for command in commands:
        try:
            after, effects = step(made.after, command, time.time(), new_secret())
        except Refused:
            return None
        made = Change(before, after, made.effects + effects)
    return made if made.after is not before and can_go_together(made) else None


_queues = WeakValueDictionary[str, TableQueue]()


def queue_at(code: str) -> TableQueue:
    return _queues.setdefault(code, TableQueue(code))
