"""One table's commands in this process, one after another.

The table is remembered from its last change, so most commands load nothing. That copy may be
stale. A save finds out by its version, but a refusal would not, so it is checked against a load.
"""

import asyncio
import time
from typing import NamedTuple
from weakref import WeakValueDictionary

from config.broadcast.announcer import announcer
from games.actions.change import events_of, new_secret
from games.live import batches, failures, queries
from games.live.threads import run_db
from games.play.step import Change, Command, step_all
from games.play.table import TableState
from games.rules.refusal import Refused
from games.store import saving


class PendingCommand(NamedTuple):
    command: Command
    answer: asyncio.Future[TableState]


class TableLoop:
    def __init__(self, code: str) -> None:
        self._code = code
        self._table: TableState | None = None
        self._pending: list[PendingCommand] = []
        self._running: asyncio.Task[None] | None = None

    async def submit(self, command: Command) -> TableState:
        """The table once the command is committed and announced. Raises `Refused`."""
        answer = asyncio.Future[TableState]()
        self._pending.append(PendingCommand(command, answer))
        self._running = self._running or asyncio.create_task(self._run())
        return await answer

    async def table(self) -> TableState:
        """As remembered, or else loaded."""
        return self._table or await self.load()

    async def load(self) -> TableState:
        table = await queries.load(self._code)
        if not self._table or self._table.version <= table.version:
            self._table = table
        return table

    def forget_before(self, version: int) -> None:
        if self._table and self._table.version < version:
            self._table = None

    async def _run(self) -> None:
        while self._pending:
            together, self._pending = self._pending, []
            await self._answer(together)
        self._running = None

    async def _answer(self, together: list[PendingCommand]) -> None:
        """Commands that arrive together are one change, unless one of them is refused."""
        try:
            table = await self._commit([each.command for each in together])
        except Exception as error:
            for each in together:
                if len(together) > 1 and isinstance(error, Refused):
                    await self._answer([each])
                elif not each.answer.cancelled():
                    each.answer.set_exception(error)
        else:
            for each in together:
                if not each.answer.cancelled():
                    each.answer.set_result(table)

    async def _commit(self, commands: list[Command]) -> TableState:
        try:
            return await self._step_and_save(commands)
        except batches.InDoubt:
            self._table = None
        try:
            return await self._step_and_save(commands)
        except Exception as error:  # A refusal may only mean that the first try did it after all.
            raise failures.Unconfirmed from error

    async def _step_and_save(self, commands: list[Command]) -> TableState:
        passed_over = None  # The version that a batch could not save.
        while True:
            from_memory, table = self._table is not None, await self.table()
            try:
                made = step_all(table, commands, time.time(), new_secret)
            except Refused:
                if not from_memory:
                    raise
            else:
                if made.after is table and not from_memory:
                    return table
                # Passed over, yet not stale: its row is locked, so it must wait outside a batch.
                if made.after is not table and await _save(
                    made, alone=table.version == passed_over
                ):
                    self._table = made.after
                    for channel, event in events_of(made):
                        announcer.announce(channel, event)
                    return made.after
                passed_over = table.version
            self._table = None


async def _save(made: Change, alone: bool) -> bool:
    if alone or not saving.can_batch(made):
        return await run_db(saving.save, *made)
    return await batches.save(made)


_loops = WeakValueDictionary[str, TableLoop]()


def loop_for(code: str) -> TableLoop:
    """It lasts, with what it remembers, for as long as something holds it."""
    return _loops.setdefault(code, TableLoop(code))
