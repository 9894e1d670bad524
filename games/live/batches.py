"""Saving and announcing together the changes that arrive together, each at a table of its own."""

import asyncio
import logging

from psycopg import AsyncConnection

from games.frames.publish import state_event
from games.live import postgres
from games.live.hub import hub
from games.play.step import Change
from games.store.saving import save_together

logger = logging.getLogger(__name__)


class InDoubt(Exception):
    """The connection broke, so the change may or may not have been committed."""


class Batches:
    """What arrives while one batch is being saved makes up the next. Nothing waits for company."""

    def __init__(self) -> None:
        self._next: dict[asyncio.Future[bool], Change] = {}
        self._working: asyncio.Task[None] | None = None
        self._database: AsyncConnection | None = None

    def add(self, change: Change) -> asyncio.Future[bool]:
        saved = asyncio.get_running_loop().create_future()
        self._next[saved] = change
        if not self._working or self._working.done():
            self._working = asyncio.create_task(self._work())
        return saved

    async def _work(self) -> None:
        while self._next:
            batch, self._next = self._next, {}
            codes = await self._save(list(batch.values()))
            if codes:
                await _announce([each for each in batch.values() if each.after.code in codes])
            for saved, change in batch.items():
                if saved.cancelled():
                    continue
                if codes is None:
                    saved.set_exception(InDoubt())
                else:
                    saved.set_result(change.after.code in codes)

    async def _save(self, changes: list[Change]) -> set[str] | None:
        """The codes of those that were saved, or None if there is no telling."""
        try:
            self._database = self._database or await postgres.connect()
            return await save_together(self._database, changes)
        except Exception:
            logger.exception("A batch of %s changes failed.", len(changes))
            if self._database and self._database.closed:
                self._database = None
                return None
            return set()


async def _announce(changes: list[Change]) -> None:
    try:
        await hub.announce(state_event(change.after) for change in changes)
    except Exception:
        logger.exception("A batch was saved but not announced. The heartbeat will bring it.")


_moves, _round_ends = Batches(), Batches()  # Apart, so that no move waits for history.


async def save(change: Change) -> bool:
    """False if the table was stale or locked, or the batch failed. Raises `InDoubt`."""
    return await (_round_ends if change.effects else _moves).add(change)
