"""Caches for the solver's tables: bounded in bytes, and shared by threads.

Threads that miss together work a table out once, and no lock is held meanwhile. The caches' sizes
add up to 125 MB, which leaves room in 150 for the hands of `games.rules`.
"""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from functools import wraps
from threading import Condition
from typing import TypeVar, TypeVarTuple

import numpy as np
from cachetools import LRUCache, cached
from cachetools.keys import hashkey

Key = TypeVarTuple("Key")
Table = TypeVar("Table")

OVERHEAD = 2000  # Bytes: a generous guess at an entry's key and Python objects.

_may_warm = ContextVar("may_warm", default=True)


class NotWarm(Exception):
    """The answer needs a slow table that is not worked out yet."""


@contextmanager
def without_warming() -> Iterator[None]:
    """Within this, the solver raises `NotWarm` rather than work out or wait for a slow table."""
    token = _may_warm.set(False)
    try:
        yield
    finally:
        _may_warm.reset(token)


def cache(
    megabytes: float, slow: bool = False
) -> Callable[[Callable[[*Key], Table]], Callable[[*Key], Table]]:
    """For a function that gives arrays. The table that was used longest ago makes room."""

    def decorate(compute: Callable[[*Key], Table]) -> Callable[[*Key], Table]:
        tables = LRUCache[object, Table](megabytes * 1e6, lambda table: OVERHEAD + _bytes(table))
        condition = Condition()
        get_or_compute = cached(tables, condition=condition)(compute)

        @wraps(compute)
        def get(*key: *Key) -> Table:
            if not slow or _may_warm.get():
                return get_or_compute(*key)
            with condition:
                if (table := tables.get(hashkey(*key))) is None:
                    raise NotWarm
                return table

        return get

    return decorate


def _bytes(table: object) -> int:
    if isinstance(table, np.ndarray):
        return table.nbytes if table.base is None else _bytes(table.base)
    if isinstance(table, dict):
        return sum(map(_bytes, table.values()))
    if isinstance(table, tuple):
        return sum(map(_bytes, table))
    raise TypeError(f"The size of a {type(table).__name__} is not known.")
