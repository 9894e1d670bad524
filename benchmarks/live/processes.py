"""What a process and its descendants have used, from Linux's /proc."""

import os
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path

# Places in /proc/<pid>/stat, counted from the field after the command's name.
PARENT, TIMES, RESIDENT_PAGES = 1, slice(11, 15), 21


def cpu_seconds(pid: int) -> float:
    ticks = sum(int(time) for stat in _family(pid, _stats()) for time in stat[TIMES])
    return ticks / os.sysconf("SC_CLK_TCK")


def resident_bytes(pid: int) -> int:
    pages = sum(int(stat[RESIDENT_PAGES]) for stat in _family(pid, _stats()))
    return pages * os.sysconf("SC_PAGE_SIZE")


def _stats() -> dict[int, list[bytes]]:
    stats = {}
    for file in Path("/proc").glob("[0-9]*/stat"):
        with suppress(OSError):  # It has just ended.
            stats[int(file.parent.name)] = file.read_bytes().rpartition(b")")[2].split()
    return stats


def _family(pid: int, stats: dict[int, list[bytes]]) -> Iterator[list[bytes]]:
    yield stats[pid]
    for child, stat in stats.items():
        if int(stat[PARENT]) == pid:
            yield from _family(child, stats)
