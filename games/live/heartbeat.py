"""What a process does for its sockets every so often, which also heals what Redis lost."""

import asyncio
import time
from collections import defaultdict

from django.db import connection

from games.actions import chat
from games.frames import presence
from games.frames.base import serialise
from games.frames.messages import Beat
from games.frames.publish import chat_frame
from games.frames.snapshot import snapshot
from games.live import login
from games.live.hub import Socket, hub
from games.live.outbox import Close
from games.live.threads import run_db
from games.store.loading import load

SECONDS = 3
TABLES_AT_ONCE = 20  # So that moves never queue behind the work for every socket.
ON_ITS_WAY_SECONDS = 0.1

LATEST = """
    SELECT code, version, ARRAY(
        SELECT id FROM games_message WHERE table_id = games_table.id AND NOT hidden
        ORDER BY id DESC LIMIT %s
    )
    FROM games_table WHERE code = ANY(%s)
"""


async def beat() -> None:
    codes = sorted({socket.code for socket in hub.sockets})
    shares = [set(codes[at : at + TABLES_AT_ONCE]) for at in range(0, len(codes), TABLES_AT_ONCE)]
    await asyncio.gather(*(_beat(each, SECONDS * n / len(shares)) for n, each in enumerate(shares)))


async def _beat(codes: set[str], delay: float) -> None:
    await asyncio.sleep(delay)
    logins = [socket.login for code in codes for socket in hub.at(code)]
    tables, ended = await run_db(lambda: (_latest(codes), set(login.ended(logins))))
    await asyncio.sleep(ON_ITS_WAY_SECONDS)  # What was only just saved is not lost.
    for code, version, messages in tables:
        if any(socket.outbox.version < version for socket in hub.at(code)):
            await send_state(code)
        if missed := [socket for socket in hub.at(code) if socket.chat != messages]:
            await send_chat(code, missed)
        for socket in hub.at(code):
            if socket.login in ended:
                socket.outbox.close(Close.SIGNED_OUT)
            socket.outbox.post(serialise(Beat(socket.outbox.version)))
        await asyncio.sleep(0)  # A move may come between any two tables.
    await _renew_presence(codes)


def _latest(codes: set[str]) -> list[tuple[str, int, list[int]]]:
    with connection.cursor() as cursor:
        cursor.execute(LATEST, [chat.RECENT, list(codes)])
        return [(code, version, messages[::-1]) for code, version, messages in cursor]


async def send_state(code: str) -> None:
    """To the sockets here that do not have it yet."""
    table = await run_db(load, code)
    text = serialise(snapshot(table, time.time()))
    for socket in hub.at(code):
        socket.outbox.post(text, table.version)


async def send_chat(code: str, sockets: list[Socket]) -> None:
    frame = chat_frame(await run_db(chat.recent, code), history=True)
    text = serialise(frame)
    for socket in sockets:
        socket.post_chat(frame, text)


async def show_comings_and_goings() -> None:
    if hub.came_or_went:
        await _renew_presence(set())


async def _renew_presence(codes: set[str]) -> None:
    moved, hub.came_or_went = hub.came_or_went, set()
    visits = defaultdict[str, presence.Visits](presence.Visits)
    for code in codes | {socket.code for socket in moved}:
        visits[code].here = {socket.visit for socket in hub.at(code)}
    for socket in moved - hub.sockets:
        visits[socket.code].gone.add(socket.visit)
    for code, frame in (await run_db(presence.renew, visits)).items():
        text = serialise(frame)
        for socket in hub.at(code):
            if socket.presence != text:
                socket.presence = text
                socket.outbox.post(text)
