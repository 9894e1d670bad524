"""Postgres from the event loop: connecting, and noticing when it goes and is back."""

import asyncio
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress
from typing import Any

import psycopg
from django.db import OperationalError, connection
from psycopg_pool import PoolTimeout

TIMEOUT = 0.5  # Seconds to wait for a pooled connection before asking why.

_is_down = False


class Down(OperationalError):
    """Postgres cannot be reached, and nothing was written."""


def check_up() -> None:
    """Fail now, rather than queue behind queries that each wait out the pool's time limit."""
    if _is_down:
        raise Down("It does not accept connections.")


async def connect() -> psycopg.AsyncConnection:
    """A connection that needs no thread. It prepares its statements, as they are so few."""
    check_up()
    database: Any = connection
    own = {"cursor_factory": psycopg.AsyncCursor, "prepare_threshold": 0}
    with _noting_failure():
        made = await psycopg.AsyncConnection.connect(**database.pool.kwargs | own)
    if role := connection.settings_dict["OPTIONS"].get("assume_role"):
        await made.execute("SELECT set_config('role', %s, false)", [role])
    return made


class LoopConnection:
    """One such connection, made again whenever it is lost."""

    def __init__(self) -> None:
        self._database: psycopg.AsyncConnection | None = None
        self._connecting = asyncio.Lock()

    async def get(self) -> psycopg.AsyncConnection:
        async with self._connecting:
            if not self._database or self._database.closed:
                self._database = await connect()
            return self._database

    async def fetch(self, sql: str, values: Sequence[object]) -> list[tuple[Any, ...]]:
        """For a statement that is safe to repeat, as an idle connection may have died unseen."""
        with suppress(psycopg.OperationalError):
            return await self._fetch(sql, values)
        try:
            return await self._fetch(sql, values)
        except psycopg.OperationalError as error:
            raise Down(str(error)) from error

    async def _fetch(self, sql: str, values: Sequence[object]) -> list[tuple[Any, ...]]:
        database = await self.get()
        return await (await database.execute(sql, values)).fetchall()


async def watch() -> None:
    global _is_down
    with _noting_failure():
        await asyncio.to_thread(_probe)  # The queries' own threads may all be waiting.
    _is_down = False


@contextmanager
def _noting_failure() -> Iterator[None]:
    global _is_down
    try:
        yield
    except psycopg.OperationalError:
        _is_down = True
        raise


def _probe() -> None:
    database: Any = connection  # The stubs know nothing of its pool.
    database.pool.open()
    try:
        database.pool.putconn(database.pool.getconn(TIMEOUT))
    except PoolTimeout:
        # Left alone, the pool finds its dead connections one by one, sleeping longer after each.
        database.pool.check()
        psycopg.connect(**database.pool.kwargs).close()  # It may only be busy.
