"""File locks. The kernel frees them when their holder dies, so `kill -9` leaves none stale."""

import fcntl
from collections.abc import Iterator
from contextlib import AbstractContextManager, contextmanager
from pathlib import Path
from typing import TextIO


def exclusive(path: Path) -> AbstractContextManager[None]:
    return _held(path, fcntl.LOCK_EX)


def shared(path: Path) -> AbstractContextManager[None]:
    return _held(path, fcntl.LOCK_SH)


def inheritable(path: Path) -> TextIO:
    """Open a file that stays locked until every process that inherits it has closed it."""
    file = _open(path)
    fcntl.flock(file, fcntl.LOCK_SH)
    return file


def is_held(path: Path) -> bool:
    try:
        with _held(path, fcntl.LOCK_EX | fcntl.LOCK_NB):
            return False
    except BlockingIOError:
        return True


@contextmanager
def _held(path: Path, kind: int) -> Iterator[None]:
    with _open(path) as file:
        fcntl.flock(file, kind)
        try:
            yield
        finally:
            fcntl.flock(file, fcntl.LOCK_UN)  # Closing won't do: a child just forked has a copy.


def _open(path: Path) -> TextIO:
    path.touch(mode=0o600)  # Whoever can open a file can lock it.
    return path.open("a")
