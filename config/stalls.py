"""Noticing that this process's event loop was held up, so that Redis is not blamed for it."""

import math
import time

TICK_SECONDS = 0.1
STALL_SECONDS = 0.5
BLAMED_SECONDS = 2  # Redis's time limit: a wait that ends this soon after a stall was part of it.

_ticked_at = math.inf  # Only a server ticks.
_stalled_at = -math.inf


async def tick() -> None:
    global _ticked_at, _stalled_at
    now = time.monotonic()
    if now - _ticked_at > STALL_SECONDS:
        _stalled_at = now
    _ticked_at = now


def was_recent() -> bool:
    now = time.monotonic()
    return now - _ticked_at > STALL_SECONDS or now - _stalled_at < BLAMED_SECONDS
