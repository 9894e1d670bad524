"""Bounded queues on the event loop, in which a waiter holds no thread and no connection."""

import asyncio
from collections import Counter
from collections.abc import AsyncIterator, Hashable
from contextlib import asynccontextmanager


class Full(Exception):
    def __init__(self, is_own: bool) -> None:
        super().__init__("The queue is full.")
        self.is_own = is_own  # Otherwise it is the one that everybody shares.


class Queue:
    """First come, first served. Each key has a queue of its own, and `None` is everybody's."""

    def __init__(self, at_once: int, waiting: int) -> None:
        self.at_once, self.waiting = at_once, waiting
        self._lengths = Counter[Hashable]()
        self._slots: dict[Hashable, asyncio.Semaphore] = {}

    @asynccontextmanager
    async def turn(self, key: Hashable = None) -> AsyncIterator[None]:
        if self._lengths[key] >= self.at_once + self.waiting:
            raise Full(is_own=key is not None)
        self._lengths[key] += 1
        try:
            async with self._slots.setdefault(key, asyncio.Semaphore(self.at_once)):
                yield
        finally:
            self._lengths[key] -= 1
            if not self._lengths[key]:
                del self._lengths[key], self._slots[key]
