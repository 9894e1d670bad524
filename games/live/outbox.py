"""The frames on their way to one socket."""

import asyncio
from collections import deque
from collections.abc import Awaitable, Callable
from enum import IntEnum

MAX_FRAMES = 100

Send = Callable[[dict[str, str]], Awaitable[None]]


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
        self._frames = deque[str | Close]()
        self._posted = asyncio.Event()

    def post(self, text: str, version: int | None = None) -> None:
        if self.closed or (version is not None and version <= self.version):
            return
        if len(self._frames) >= MAX_FRAMES:
            self.close(Close.TOO_SLOW)
            return
        self._frames.append(text)
        self._posted.set()
        if version is not None:
            self.version = version

    def close(self, code: Close, last_words: str | None = None) -> None:
        self.closed = True
        self._frames = deque([last_words, code] if last_words else [code])
        self._posted.set()

    async def deliver(self, send: Send) -> Close:
        """Through the ASGI server's own `send`, until it is closed."""
        while True:
            await self._posted.wait()
            self._posted.clear()
            while self._frames:
                if isinstance(frame := self._frames.popleft(), Close):
                    return frame
                await send({"type": "websocket.send", "text": frame})
