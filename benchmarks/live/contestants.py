"""A run of each server, from nothing."""

from dataclasses import dataclass

from benchmarks.live import run, seating, servers
from benchmarks.live.disturbances import Disturbance
from benchmarks.live.figures import Figures
from benchmarks.live.peer_dialect import PeerDialect
from benchmarks.live.sites import Site

TABLES = 50


@dataclass(frozen=True)
class Load:
    tables: int = TABLES
    pace: float = 0  # Seconds between the moves at a table.
    spectators: int = 0
    workers: int = 1
    behind_nginx: bool = False
    disturbance: type[Disturbance] = Disturbance


def ours(site: Site, load: Load, seconds: float) -> Figures:
    each = seating.SEATS + load.spectators
    sessions = site.start_afresh(load.tables * each + load.disturbance.users)
    players, others = sessions[: load.tables * each], sessions[load.tables * each :]
    with site.serving_behind_nginx() if load.behind_nginx else site.serving(load.workers) as server:
        groups = (players[at : at + each] for at in range(0, len(players), each))
        dialects = [seating.full_table(server, group) for group in groups]
        disturbance = load.disturbance(site, server, others, players)
        figures = run.measure(server, dialects, seconds, load.pace, disturbance)
    if disturbance.passes_audit:
        site.run("audit")
    return figures


def peer(seconds: float, rounds: int, on_postgres: bool) -> Figures:
    dialects = [PeerDialect(table, rounds) for table in range(TABLES)]
    with servers.peer(on_postgres) as server:
        return run.measure(server, dialects, seconds)
