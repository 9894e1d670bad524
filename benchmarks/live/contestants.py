"""A run of each server, from nothing. Django must be set up."""

from collections.abc import Callable

from benchmarks.live import run, seating, servers
from benchmarks.live.figures import Figures
from benchmarks.live.peer_dialect import PeerDialect

TABLES = 50


def ours(
    seconds: float,
    tables: int = TABLES,
    pace: float = 0,
    spectators: int = 0,
    workers: int = 1,
    disturbance: Callable[[], run.Meanwhile] | None = None,
    audit: bool = True,
) -> Figures:
    seating.empty_the_site()
    dialects = [seating.full_table(spectators) for _ in range(tables)]
    meanwhile = disturbance() if disturbance else None
    with servers.ours(workers) as server:
        figures = run.measure(server, dialects, seconds, pace, meanwhile)
    if audit:
        servers.audit()
    return figures


def peer(seconds: float, rounds: int, on_postgres: bool) -> Figures:
    dialects = [PeerDialect(table, rounds) for table in range(TABLES)]
    with servers.peer(on_postgres) as server:
        return run.measure(server, dialects, seconds)
