"""This process's one channel on the layer, which is made anew whenever it has gone deaf."""

import asyncio
from collections.abc import Callable, Collection
from contextlib import suppress
from typing import Any

from channels.layers import get_channel_layer
from redis import RedisError

ECHO_SECONDS = 2

Event = dict[str, Any]


class Subscription:
    def __init__(self, groups: Collection[str], deliver: Callable[[Event], None]) -> None:
        self._groups = groups  # Those that are wanted. Their owner calls `update` on a change.
        self._deliver = deliver
        self._channel = ""  # Empty while it is deaf.
        self._listener: asyncio.Task[None] | None = None
        self._echo = asyncio.Event()
        self._changing = asyncio.Lock()

    async def update(self, group: str) -> None:
        """Join or leave a group. Without Redis, `check` does it later."""
        layer = get_channel_layer()
        async with self._changing:
            if self._channel:
                change = layer.group_add if group in self._groups else layer.group_discard
                try:
                    await change(group, self._channel)
                except RedisError:
                    self._channel = ""

    async def check(self) -> None:
        """Call out and listen for the echo: the layer does not say when it has lost Redis."""
        if not (self._channel and await self._hears()):
            async with self._changing:
                await self._renew()

    async def _hears(self) -> bool:
        self._echo.clear()
        with suppress(RedisError, TimeoutError):
            await get_channel_layer().send(self._channel, {"type": "echo"})
            async with asyncio.timeout(ECHO_SECONDS):
                await self._echo.wait()
        return self._echo.is_set()

    async def _renew(self) -> None:
        layer = get_channel_layer()
        self._channel = ""
        await layer.flush()  # This layer's flush only closes this process's connections.
        if self._listener:
            self._listener.cancel()
        channel = await layer.new_channel()
        self._listener = asyncio.create_task(self._listen(channel))
        for group in list(self._groups):
            await layer.group_add(group, channel)
        self._channel = channel

    async def _listen(self, channel: str) -> None:
        receive = get_channel_layer().receive
        while True:
            event = await receive(channel)
            if event["type"] == "echo":
                self._echo.set()
            else:
                self._deliver(event)
