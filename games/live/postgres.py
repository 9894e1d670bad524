"""Postgres from the event loop: connecting, and noticing when it goes and is back."""

import asyncio
from typing import Any

import psycopg
from django.db import OperationalError, connection
from psycopg_pool import PoolTimeout

TIMEOUT = 0.5  # Seconds to wait for a pooled connection before asking why.

_is_down = False


class Down(OperationalError):
    """A query was not even tried."""


def check_up() -> None:
    """Fail now, rather than queue behind queries that each wait out the pool's time limit."""
    if _is_down:
        raise Down("It does not accept connections.")


async def connect() -> psycopg.AsyncConnection:
    """A connection that needs no thread. It prepares its statements, as they are so few."""
    check_up()
    database: Any = connection
    own = {"cursor_factory": psycopg.AsyncCursor, "prepare_threshold": 0}
    made = await psycopg.AsyncConnection.connect(**database.pool.kwargs | own)
    if role := connection.settings_dict["OPTIONS"].get("assume_role"):
        await made.execute("SELECT set_config('role', %s, false)", [role])
    return made


async def watch() -> None:
    global _is_down
    try:
        await asyncio.to_thread(_probe)  # The queries' own threads may all be waiting.
    except psycopg.OperationalError:
        _is_down = True
        raise
    _is_down = False


def _probe() -> None:
    database: Any = connection  # The stubs know nothing of its pool.
    database.pool.open()
    try:
        database.pool.putconn(database.pool.getconn(TIMEOUT))
    except PoolTimeout:
        # Left alone, the pool finds its dead connections one by one, sleeping longer after each.
        database.pool.check()
        psycopg.connect(**database.pool.kwargs).close()  # It may only be busy.
