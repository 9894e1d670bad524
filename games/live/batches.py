"""Saving together the changes that arrive together, each at a table of its own."""

import asyncio
import logging

from games.live.postgres import LoopConnection
from games.play.step import Change
from games.store.saving import save_batch

logger = logging.getLogger(__name__)


class InDoubt(Exception):
    """The connection broke, so the change may or may not have been committed."""


class Batches:
    """Group commit, with no delay: what arrives during one save makes up the next."""

    def __init__(self) -> None:
        self._next: dict[asyncio.Future[bool], Change] = {}
        self._running: asyncio.Task[None] | None = None
        self._connection = LoopConnection()

    def add(self, change: Change) -> asyncio.Future[bool]:
        saved = asyncio.get_running_loop().create_future()
        self._next[saved] = change
        self._running = self._running or asyncio.create_task(self._run())
        return saved

    async def _run(self) -> None:
        while self._next:
            batch, self._next = self._next, {}
            codes = await self._save(list(batch.values()))
            for saved, change in batch.items():
                if codes is None:
                    saved.set_exception(InDoubt())
                else:
                    saved.set_result(change.after.code in codes)
        self._running = None

    async def _save(self, changes: list[Change]) -> set[str] | None:
        """The codes of those that were saved, or None if there is no telling."""
        database = None
        try:
            database = await self._connection.get()
            return await save_batch(database, changes)
        except Exception:
            logger.exception("A batch of %s changes failed.", len(changes))
            return None if database and database.closed else set()


_moves, _round_ends = Batches(), Batches()  # Apart, so that no move waits for history.


def save(change: Change) -> asyncio.Future[bool]:
    """False if the table was stale or locked, or the batch failed. Raises `InDoubt`."""
    return (_round_ends if change.effects else _moves).add(change)
