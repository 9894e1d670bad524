"""The test process's own event loop, on which it changes tables exactly as a server does."""

import asyncio
from functools import cache
from threading import Thread

from config.broadcast.announcer import announcer
from games.live.table_loop import loop_for

TIMEOUT = 60


@cache
def _loop():
    loop = asyncio.new_event_loop()
    Thread(target=loop.run_forever, daemon=True).start()
    return loop


def on_loop(coroutine):
    return asyncio.run_coroutine_threadsafe(coroutine, _loop()).result(TIMEOUT)


def submit(table, command):
    """As from a socket: through the table's loop and a batch. Gives the table afterwards."""

    async def commit_and_publish():
        after = await loop_for(table.code).submit(command)
        await announcer.publish()
        return after

    return on_loop(commit_and_publish())


def together(*awaitables):
    """Start them in the same turn of the loop. Gives their results or errors."""

    async def gather():
        return await asyncio.gather(*awaitables, return_exceptions=True)

    return on_loop(gather())
