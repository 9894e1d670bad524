"""The one way to limit a rate across processes."""

from dataclasses import dataclass
from functools import cache
from ipaddress import IPv6Address, IPv6Network

from limits import RateLimitItemPerSecond
from limits.storage import RedisStorage
from limits.strategies import FixedWindowRateLimiter

from config import redis


@dataclass(frozen=True)
class RateLimit:
    name: str
    times: int
    seconds: int

    def allows(self, who: object) -> bool:
        """Count one more for a user or an address. Raises `RedisError`."""
        rate = RateLimitItemPerSecond(self.times, self.seconds)
        return _limiter().hit(rate, self.name, str(who))


def network(address: str) -> str:
    """With IPv6, one home has a whole /64."""
    try:
        ip = IPv6Address(address)
    except ValueError:
        return address
    return str(ip.ipv4_mapped or IPv6Network((int(ip), 64), strict=False))


@cache
def _limiter() -> FixedWindowRateLimiter:
    pool = redis.client().connection_pool
    return FixedWindowRateLimiter(RedisStorage("redis://", connection_pool=pool))
