"""`change` for the event loop, with a short cut for the commands that make up a game.

The table is kept from its last change here, so it need not be loaded, and changes that arrive
together are saved and announced together. A kept table may be stale. Saving finds that out by its
version, but a refusal would not, so whatever the short cut cannot save goes the long way.
"""

import asyncio
import logging
import time
from collections.abc import Iterable
from weakref import WeakValueDictionary

from psycopg import AsyncConnection

from games.actions.change import change, new_secret
from games.actions.store import can_go_together, save_together
from games.announce.publish import state_event
from games.live import postgres
from games.live.hub import hub
from games.live.threads import query
from games.play.step import Change, Command, step
from games.play.table import Table
from games.rules.refusal import Refused

logger = logging.getLogger(__name__)


class Kept:
    """One table's commands in this process, in turn. It lasts while a socket holds it."""

    def __init__(self, code: str) -> None:
        self._code = code
        self._table: Table | None = None
        self._turn = asyncio.Lock()
        self._waiting: dict[object, Command] = {}

    async def change(self, command: Command) -> Table:
        self._waiting[ticket := object()] = command
        try:
            await asyncio.sleep(0)  # Those that came in with it, such as `ready`, join it.
            async with self._turn:
                # Unless an earlier command took this one along with it.
                if not self._table or (ticket in self._waiting and not await self._short_cut()):
                    self._table = await query(change, self._code, command)
                return self._table
        finally:
            self._waiting.pop(ticket, None)

    async def _short_cut(self) -> bool:
        """Do all the commands that are waiting, or none."""
        tickets = list(self._waiting)
        made = self._table and _work_out(self._table, self._waiting.values())
        if not made or not await (_round_ends if made.effects else _moves).add(made):
            return False
        self._table = made.after
        for ticket in tickets:
            self._waiting.pop(ticket, None)
        return True


def _work_out(before: Table, commands: Iterable[Command]) -> Change | None:
    made = Change(before, before, ())
    for command in commands:
        try:
            after, effects = step(made.after, command, time.time(), new_secret())
        except Refused:
            return None
        made = Change(before, after, (*made.effects, *effects))
    return made if made.after is not before and can_go_together(made) else None


class Batches:
    """What arrives while one batch is being saved makes up the next. Nothing waits for company."""

    def __init__(self) -> None:
        self._next: list[tuple[Change, asyncio.Future[bool]]] = []
        self._working: asyncio.Task[None] | None = None
        self._database: AsyncConnection | None = None

    def add(self, made: Change) -> asyncio.Future[bool]:
        saved = asyncio.get_running_loop().create_future()
        self._next.append((made, saved))
        if not self._working or self._working.done():
            self._working = asyncio.create_task(self._work())
        return saved

    async def _work(self) -> None:
        while batch := [each for each in self._next if not each[1].cancelled()]:
            self._next, codes = [], set()
            try:
                codes = await save_together(await self._connected(), [made for made, _ in batch])
                tables = (made.after for made, _ in batch if made.after.code in codes)
                await hub.announce(map(state_event, tables))
            except Exception:
                # What was saved stands, and the heartbeat brings it. The rest go the long way.
                logger.exception("A batch of %s changes failed.", len(batch))
            for made, saved in batch:
                if not saved.cancelled():
                    saved.set_result(made.after.code in codes)

    async def _connected(self) -> AsyncConnection:
        if not self._database or self._database.closed:
            self._database = await postgres.connect()
        return self._database


_moves, _round_ends = Batches(), Batches()  # Apart, so that no move waits for history.
_kept = WeakValueDictionary[str, Kept]()


def kept(code: str) -> Kept:
    return _kept.setdefault(code, Kept(code))
