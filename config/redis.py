"""This process's clients of the site's Redis. Each connects when it is first used."""

from functools import cache

import redis
import redis.asyncio
from django.conf import settings


@cache
def client() -> redis.Redis:
    return redis.Redis.from_url(settings.REDIS_URL, **settings.REDIS_OPTIONS)


@cache
def async_client() -> redis.asyncio.Redis:
    """For the server's event loop alone."""
    return redis.asyncio.Redis.from_url(settings.REDIS_URL, **settings.REDIS_OPTIONS)
