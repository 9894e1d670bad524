"""This process's listeners, and its one subscription to Redis."""

import asyncio
import time
from collections.abc import Callable, Iterable
from contextlib import suppress
from dataclasses import dataclass, field
from functools import partial
from typing import Any, Generic

from msgspec import DecodeError, msgpack
from redis.asyncio.client import PubSub
from redis.exceptions import TimeoutError as RedisTimeout

from config import redis
from config.broadcast.channel import PROCESS, Channel, Event, site_prefix, unpack

PING_SECONDS = 1
SILENCE_SECONDS = 3  # After which the subscription counts as lost.


@dataclass
class Listeners(Generic[Event]):
    decoder: msgpack.Decoder[Event]
    callbacks: set[Callable[[Event], None]] = field(default_factory=set)


class Hub:
    """Adding a listener never waits for Redis: `run` subscribes behind it."""

    def __init__(self) -> None:
        self.subscribed_at = 0.0  # When the latest subscription began.
        self.subscribed: set[str] = set()
        self._listeners: dict[str, Listeners[Any]] = {}
        self._changed = asyncio.Event()

    def add(self, channel: Channel[Event], callback: Callable[[Event], None]) -> None:
        self._listeners.setdefault(channel.name, Listeners(channel.decoder)).callbacks.add(callback)
        self._changed.set()

    def remove(self, channel: Channel[Event], callback: Callable[[Event], None]) -> None:
        callbacks = self._listeners[channel.name].callbacks
        callbacks.remove(callback)
        if not callbacks:
            del self._listeners[channel.name]
            self._changed.set()

    def deliver(self, name: str, event: object) -> None:
        if listeners := self._listeners.get(name):
            for callback in list(listeners.callbacks):
                callback(event)

    async def run(self) -> None:
        """Until the subscription is lost, when it raises `RedisError`."""
        async with redis.async_client().pubsub() as pubsub:
            # A channel of its own shows that it runs: a frozen process keeps it, a dead one not.
            await pubsub.subscribe(site_prefix() + PROCESS)
            self.subscribed_at = time.time()
            tasks = [asyncio.create_task(job(pubsub)) for job in (self._read, self._subscribe)]
            try:
                await asyncio.gather(*tasks)
            finally:
                self.subscribed = set()
                for task in tasks:
                    task.cancel()

    async def _subscribe(self, pubsub: PubSub) -> None:
        while True:
            self._changed.clear()
            had, wanted = self.subscribed, set(self._listeners)
            self.subscribed = had & wanted  # Too few, meanwhile, only costs a needless publish.
            if new := wanted - had:
                await pubsub.subscribe(*(site_prefix() + name for name in new))
            if old := had - wanted:
                await pubsub.unsubscribe(*(site_prefix() + name for name in old))
            self.subscribed = wanted
            await pubsub.ping()
            with suppress(TimeoutError):
                await asyncio.wait_for(self._changed.wait(), PING_SECONDS)

    async def _read(self, pubsub: PubSub) -> None:
        read = partial(pubsub.get_message, timeout=SILENCE_SECONDS / 2)
        # Twice, as the first may time out only because this process was itself held up.
        while message := await read() or await read():
            if message["type"] == "message":
                name = message["channel"].decode().removeprefix(site_prefix())
                sender, data = unpack(message["data"])
                if sender != PROCESS and (listeners := self._listeners.get(name)):
                    with suppress(DecodeError):  # From another version of the site.
                        self.deliver(name, listeners.decoder.decode(data))
        raise RedisTimeout("The subscription has stopped answering.")


async def subscribers(channels: Iterable[str]) -> dict[str, int]:
    """How many processes subscribe to each."""
    if not (names := list(channels)):
        return {}
    counts = await redis.async_client().pubsub_numsub(*(site_prefix() + name for name in names))
    return {name: count for name, (_, count) in zip(names, counts, strict=True)}


hub = Hub()
