"""A stand-in for Redis's pub/sub, which loses, doubles and delays what it carries."""

import asyncio
from contextlib import asynccontextmanager

from tests.simulation.chance import Fault

FAULTS = [Fault.PUBLISH_LOST, Fault.PUBLISH_DOUBLED, Fault.PUBLISH_LATE]


class Redis:
    """It is its own client, and its own pipeline."""

    def __init__(self, chance):
        self._chance = chance
        self._subscriptions = []
        self._late = []

    @asynccontextmanager
    async def pubsub(self):
        self._subscriptions.append(subscription := Subscription())
        try:
            yield subscription
        finally:
            self._subscriptions.remove(subscription)

    async def pubsub_numsub(self, *names):
        return [(name, len(self._subscribers(name))) for name in names]

    @asynccontextmanager
    async def pipeline(self, transaction):
        yield self

    def publish(self, name, data):
        fault = self._chance.fault(("publish",), FAULTS)
        if fault is Fault.PUBLISH_LATE:
            self._late.append((name, data))
        elif fault is not Fault.PUBLISH_LOST:
            self._deliver(name, data)
        if fault is Fault.PUBLISH_DOUBLED:
            self._late.append((name, data))

    async def execute(self):
        if self._late and self._chance.random.random() < 0.2:
            self._deliver(*self._late.pop())

    def _subscribers(self, name):
        return [each for each in self._subscriptions if name in each.names]

    def _deliver(self, name, data):
        for each in self._subscribers(name):
            each.inbox.put_nowait({"type": "message", "channel": name.encode(), "data": data})


class Subscription:
    def __init__(self):
        self.names, self.inbox = set(), asyncio.Queue()

    async def subscribe(self, *names):
        self.names.update(names)

    async def unsubscribe(self, *names):
        self.names.difference_update(names)

    async def ping(self):
        pass

    async def get_message(self, **options):
        return await self.inbox.get()
