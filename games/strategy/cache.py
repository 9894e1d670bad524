"""A cache for tables that are slow to work out, shared by threads."""

from collections.abc import Callable, Hashable
from threading import RLock
from typing import Generic, TypeVar, TypeVarTuple

Key = TypeVarTuple("Key")
Table = TypeVar("Table")


class Cache(Generic[*Key, Table]):
    """Unlike `lru_cache`, threads that miss together work a table out once. A hit never waits."""

    def __init__(self, compute: Callable[[*Key], Table], most: int) -> None:
        self._compute = compute
        self._most = most
        self._tables: dict[Hashable, Table] = {}
        self._lock = RLock()  # A table may be built from smaller ones.

    def __call__(self, *key: *Key) -> Table:
        if (table := self._tables.get(key)) is not None:
            return table
        with self._lock:
            if key not in self._tables:
                self._tables[key] = self._compute(*key)
            if len(self._tables) > self._most:
                del self._tables[next(iter(self._tables))]  # The oldest.
            return self._tables[key]
