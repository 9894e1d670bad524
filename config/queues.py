"""Bounded queues on the event loop, in which no client can crowd out the others."""

import asyncio
import time
from collections import Counter
from collections.abc import AsyncIterator, Coroutine, Hashable, Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import AsyncExitStack, asynccontextmanager, contextmanager, suppress
from dataclasses import dataclass
from hashlib import sha256
from typing import Any, NamedTuple, Self, TypeVar

from django.conf import settings
from django.http import HttpRequest
from redis import RedisError

from config.allowances import Allowance, Share
from config.rates import RateLimit, network

RETRY_SECONDS = 5
REDIS_SECONDS = 0.5
MAX_REST_SECONDS = 1

T = TypeVar("T")

_counting = ThreadPoolExecutor(2, "counting")


class Client(NamedTuple):
    caller: Hashable
    address: str

    @classmethod
    def of(cls, request: HttpRequest) -> Self:
        """The caller is a login at one part of the site, such as `/tables/`.

        Checking the login would cost a query. One that is made up still counts for its address.
        """
        address = network(request.META.get("REMOTE_ADDR", ""))
        login = request.COOKIES.get(settings.SESSION_COOKIE_NAME)
        caller = address, login, request.headers.get("Authorization"), request.path.split("/")[1:2]
        return cls(sha256(ascii(caller).encode()).hexdigest(), address)


@dataclass
class Shed(Exception):
    """The work was turned away, and none of it was done."""

    is_own: bool  # The client is beyond its share. Otherwise the whole process is full.
    retry_seconds: int = RETRY_SECONDS


class Queue:
    """Work waits behind its caller's, then its address's, and only then joins everybody's.

    So however much one client sends, another's work finds little of it ahead.
    """

    def __init__(self, allowance: Allowance) -> None:
        self.allowance = allowance
        self._taken = Counter[Hashable]()
        self._slots: dict[Hashable, asyncio.Semaphore] = {}
        self._rests: dict[Hashable, float] = {}

    @asynccontextmanager
    async def admit(self, client: Client) -> AsyncIterator[None]:
        """Take a place, wait for a turn, and be counted. Raises `Shed`."""
        with self.place(client):
            async with self.turn(client):
                await self._count(client)
                yield

    @contextmanager
    def place(self, client: Client) -> Iterator[None]:
        """Raises `Shed`."""
        shares = self._shares(client)
        for key, share in shares.items():
            if self._taken[key] >= share.places:
                raise Shed(is_own=key is not None)
        self._taken.update(shares.keys())
        try:
            yield
        finally:
            for key in shares:
                self._taken[key] -= 1
                if not self._taken[key]:
                    del self._taken[key]
                    self._slots.pop(key, None)
                    self._rests.pop(key, None)

    @asynccontextmanager
    async def turn(self, client: Client) -> AsyncIterator[None]:
        """For a client that has a place."""
        shares = self._shares(client)
        async with AsyncExitStack() as held:
            for key, share in shares.items():
                slots = self._slots.setdefault(key, asyncio.Semaphore(share.at_once))
                await held.enter_async_context(slots)
                if rest := self._rests.pop(key, 0):
                    await asyncio.sleep(rest)
            caller, began = next(iter(shares)), time.monotonic()
            try:
                yield
            finally:
                if self._taken[caller] > self.allowance.caller.at_once:
                    took = time.monotonic() - began
                    self._rests[caller] = min(self.allowance.rest * took, MAX_REST_SECONDS)

    def _shares(self, client: Client) -> dict[str | None, Share]:
        return {
            f"caller:{client.caller}": self.allowance.caller,
            f"address:{client.address}": self.allowance.address,
            None: self.allowance.everybody,
        }

    async def _count(self, client: Client) -> None:
        limits = {
            key: RateLimit(self.allowance.name, share.a_minute, seconds=60)
            for key, share in self._shares(client).items()
            if share.a_minute
        }
        if limits:
            # Pages and sockets outlive Redis, and their places and turns still hold.
            with suppress(RedisError, TimeoutError):
                async with asyncio.timeout(REDIS_SECONDS):
                    await asyncio.get_running_loop().run_in_executor(_counting, _hit, limits)


def _hit(limits: dict[str | None, RateLimit]) -> None:
    """In order, so that a caller who is refused uses up no more of their neighbours' share."""
    for key, limit in limits.items():
        if not limit.allows(key):
            raise Shed(is_own=key is not None, retry_seconds=limit.seconds_left(key))


async def to_the_end(work: Coroutine[Any, Any, T]) -> T:
    """Finish it even if cancelled, as Django cancels a request but cannot stop its thread."""
    task = asyncio.create_task(work)
    try:
        return await asyncio.shield(task)
    finally:
        await task
