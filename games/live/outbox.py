"""The frames on their way to one socket."""

import asyncio
from collections.abc import Awaitable, Callable
from enum import IntEnum

MOST_FRAMES = 100


class Close(IntEnum):
    TRY_LATER = 1013
    SIGNED_OUT = 4001
    TOO_SLOW = 4008
    TOO_MANY_SOCKETS = 4009
    FLOODING = 4029


class Outbox:
    """Posting never waits, so one slow reader holds up nobody. It is dropped instead."""

    def __init__(self) -> None:
        self.closed = False
        self.version = -1  # Of the last snapshot posted.
        self._queue = asyncio.Queue[str | Close]()

    def post(self, text: str, version: int | None = None) -> None:
        if self.closed or (version is not None and version <= self.version):
            return
        if self._queue.qsize() >= MOST_FRAMES:
            self.close(Close.TOO_SLOW)
            return
        self._queue.put_nowait(text)
        if version is not None:
            self.version = version

    def close(self, code: Close, last_words: str | None = None) -> None:
        self.closed = True
        while not self._queue.empty():
            self._queue.get_nowait()
        if last_words:
            self._queue.put_nowait(last_words)
        self._queue.put_nowait(code)

    async def deliver(self, send: Callable[[str], Awaitable[None]]) -> Close:
        while isinstance(text := await self._queue.get(), str):
            await send(text)
        return text
