"""Who has a table open, as entries in Redis that expire unless their process renews them."""

import time
from collections.abc import Mapping
from dataclasses import dataclass, field
from functools import cache

from django.conf import settings
from redis import Redis

from games.frames.messages import Presence

SECONDS = 10
ONLINE = "presence:online"


@dataclass
class Visits:
    """One process's sockets at one table. Each is `name|token`, and a guest has no name."""

    here: set[str] = field(default_factory=set)
    gone: set[str] = field(default_factory=set)


@cache
def _redis() -> Redis:
    return Redis.from_url(settings.REDIS_URL, decode_responses=True, **settings.REDIS_OPTIONS)


def renew(tables: Mapping[str, Visits]) -> dict[str, Presence]:
    """Record these visits, and give each table's `presence` frame, counting all processes."""
    now = time.time()
    pipeline = _redis().pipeline(transaction=False)
    for code, visits in tables.items():
        _renew(pipeline, f"presence:{code}", visits, now)
    names = {_name(visit) for visits in tables.values() for visit in visits.here} - {""}
    _renew(pipeline, ONLINE, Visits(names), now)
    pipeline.execute()
    for code in tables:
        pipeline.zrange(f"presence:{code}", 0, -1)
    return dict(zip(tables, map(_frame, pipeline.execute()), strict=True))


def players_online() -> int:
    """The users who have any table open."""
    return _redis().zcount(ONLINE, time.time(), "inf")


def _renew(pipeline: Redis, key: str, visits: Visits, now: float) -> None:
    if visits.here:
        pipeline.zadd(key, dict.fromkeys(visits.here, now + SECONDS))
    if visits.gone:
        pipeline.zrem(key, *visits.gone)
    pipeline.zremrangebyscore(key, 0, now)
    pipeline.expire(key, SECONDS)


def _name(visit: str) -> str:
    return visit.partition("|")[0]


def _frame(visits: list[str]) -> Presence:
    names = [_name(visit) for visit in visits]
    return Presence(here=sorted(set(names) - {""}), guests=names.count(""))
