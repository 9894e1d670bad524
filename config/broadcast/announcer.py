"""The one announcer: listeners here get an event at once, and other processes from a task."""

import asyncio
from collections import deque

from django.db import transaction

from config import redis
from config.broadcast.channel import Channel, Event, pack, site_prefix
from config.broadcast.hub import hub, subscribers

MAX_BACKLOG = 10_000  # Events. While Redis hangs, the oldest are dropped.
IDLE_SECONDS = 0.025  # Between calls to Redis while no other process wants what they carry.


class Announcer:
    def __init__(self) -> None:
        self._loop: asyncio.AbstractEventLoop | None = None  # Only a server has one.
        self._backlog = deque[tuple[str, object]](maxlen=MAX_BACKLOG)
        self._waiting = asyncio.Event()

    def announce(self, channel: Channel[Event], event: Event) -> None:
        """From the event loop, of something that is committed."""
        hub.deliver(channel.name, event)
        self._backlog.append((channel.name, event))
        self._waiting.set()

    def announce_on_commit(self, channel: Channel[Event], event: Event) -> None:
        """From a view, a thread or a command. The change stands even if Redis is down."""
        transaction.on_commit(lambda: self._hand_over(channel, event), robust=True)

    def _hand_over(self, channel: Channel[Event], event: Event) -> None:
        if self._loop and not self._loop.is_closed():  # A thread may outlast it.
            self._loop.call_soon_threadsafe(self.announce, channel, event)
        else:
            redis.client().publish(site_prefix() + channel.name, pack(event))

    async def run(self) -> None:
        """Until a publish fails, when it raises `RedisError`."""
        self._loop = asyncio.get_running_loop()
        while True:
            await self._waiting.wait()
            if not await self.publish():
                await asyncio.sleep(IDLE_SECONDS)

    async def publish(self) -> bool:
        """Only what another process listens for. Gives whether there was any."""
        self._waiting.clear()
        events = list(self._backlog)
        self._backlog.clear()
        counts = await subscribers({name for name, _ in events})
        wanted = [
            (name, event) for name, event in events if counts[name] > (name in hub.subscribed)
        ]
        async with redis.async_client().pipeline(transaction=False) as pipeline:
            for name, event in wanted:
                pipeline.publish(site_prefix() + name, pack(event))
            await pipeline.execute()
        return bool(wanted)


announcer = Announcer()
