"""What a process does for its tables' sockets every few seconds, which heals what Redis lost."""

import asyncio

from games.frames.base import serialise
from games.frames.messages import Beat
from games.live import failures, queries
from games.live.home import Home, homes
from games.live.outbox import Close

SECONDS = 3
TABLES_AT_ONCE = 20  # So that moves never queue behind the work for every socket.
IN_FLIGHT_SECONDS = 0.1  # What was only just saved is not lost.


async def beat() -> None:
    tables = list(homes.values())
    shares = [tables[at : at + TABLES_AT_ONCE] for at in range(0, len(tables), TABLES_AT_ONCE)]
    await asyncio.gather(*(_beat(each, SECONDS * n / len(shares)) for n, each in enumerate(shares)))


async def _beat(share: list[Home], delay: float) -> None:
    await asyncio.sleep(delay)
    tables = {home.code: home for home in share if home.sockets}
    for home in tables.values():
        home.presence_is_due = True
    latest = await queries.latest(tables)
    ended = await queries.ended(each.login for home in tables.values() for each in home.sockets)
    await asyncio.sleep(IN_FLIGHT_SECONDS)
    for row in latest:
        home = tables[row.code]
        with failures.logged(row.code):
            await _catch_up(home, row)
        for socket in home.sockets:
            if socket.login in ended:
                socket.outbox.close(Close.SIGNED_OUT)
            socket.outbox.post(serialise(Beat(socket.outbox.version)))
        await asyncio.sleep(0)  # A move may come between any two tables.


async def _catch_up(home: Home, row: queries.Latest) -> None:
    sockets = home.open_sockets()
    if any(socket.outbox.version < row.version for socket in sockets):
        await home.reload()
    if missed := [socket for socket in sockets if socket.chat != row.messages]:
        await home.send_chat(missed)
