"""One run: connect, warm up, and measure."""

import asyncio
import gc
import sys
import time
from collections.abc import AsyncIterator, Callable, Sequence
from contextlib import asynccontextmanager
from statistics import quantiles

import uvloop

from benchmarks.live import processes, servers
from benchmarks.live.dialect import Dialect, Failed
from benchmarks.live.figures import Figures
from benchmarks.live.servers import Server
from benchmarks.live.table import Table, Tally

WARM_UP = 3
TIMEOUT = 120
CONNECTING = 10  # Tables at a time.
# A public table deals as soon as two have sat down. The head start takes it past that short round,
# and on to a place of its own in the next, so that rounds end evenly even at a human pace.
SHORT_ROUND, ROUND = 6, 11  # Moves.


class Meanwhile:
    """What else happens during a run: by default, nothing."""

    @asynccontextmanager
    async def set_up(self, tally: Tally) -> AsyncIterator[None]:
        """Entered before the warm-up, and left after the run."""
        yield

    async def work(self, seconds: float, timed: Tally) -> None:
        await asyncio.sleep(seconds)


def measure(
    server: Server,
    dialects: Sequence[Dialect],
    seconds: float,
    pace: float = 0,
    meanwhile: Meanwhile | None = None,
) -> Figures:
    gc.freeze()  # A collection that walked all of Django would show in the server's p99.
    return uvloop.run(_measure(server, dialects, seconds, pace, meanwhile or Meanwhile()))


async def _measure(
    server: Server,
    dialects: Sequence[Dialect],
    seconds: float,
    pace: float,
    meanwhile: Meanwhile,
) -> Figures:
    postgres, redis = servers.store_pids()
    pids, tally = [server.pids, [postgres], [redis]], Tally()
    await asyncio.sleep(1)  # For every worker to start.
    empty = sum(map(processes.resident_bytes, server.pids))
    async with connected(server, dialects, tally) as tables, meanwhile.set_up(tally):
        for number, table in enumerate(tables):
            table.play(SHORT_ROUND + number % ROUND, pace, offset=pace * number / len(tables))
        await _until(lambda: all(table.settled for table in tables), tally)
        await asyncio.sleep(WARM_UP)

        print(f"Measuring the server with pid {server.pids[0]} for {seconds:g} s.", file=sys.stderr)
        before = _cpu_seconds(pids)
        tally.timing, began = True, time.perf_counter()
        await meanwhile.work(seconds, tally)
        tally.timing, took = False, time.perf_counter() - began
        after = _cpu_seconds(pids)
        await _until(lambda: not tally.unanswered, tally)  # Or the slowest would go uncounted.
        grown = sum(map(processes.resident_bytes, server.pids)) - empty

    if (moves := len(tally.waits)) < 2:
        raise Failed("Too few moves were made to measure. Run for longer.")
    percentiles = quantiles(tally.waits, n=100, method="inclusive")
    cpu = [1000 * (end - start) / moves for start, end in zip(before, after, strict=True)]
    return Figures(
        rate=moves / took,
        other_commands=tally.other_commands / moves,
        p50=1000 * percentiles[49],
        p99=1000 * percentiles[98],
        busy=(after[0] - before[0]) / took,
        server_cpu=cpu[0],
        postgres_cpu=cpu[1],
        redis_cpu=cpu[2],
        generator_cpu=cpu[3],
        memory=grown / 1000 / sum(len(dialect.sessions) for dialect in dialects),
    )


@asynccontextmanager
async def connected(
    server: Server, dialects: Sequence[Dialect], tally: Tally
) -> AsyncIterator[list[Table]]:
    tables = [Table(dialect, tally) for dialect in dialects]
    turns = asyncio.Semaphore(CONNECTING)

    async def connect(table: Table) -> None:
        async with turns:
            await table.connect(server)
            await _until(lambda: table.connected, tally)

    try:
        await asyncio.gather(*map(connect, tables))
        yield tables
        if tally.troubles:
            raise Failed(tally.troubles[0])
    finally:
        for table in tables:
            table.leave()


async def _until(condition: Callable[[], bool], tally: Tally) -> None:
    deadline = time.monotonic() + TIMEOUT
    while not tally.troubles:
        if condition():
            return
        if time.monotonic() > deadline:
            raise Failed(f"The server has not answered in {TIMEOUT} s.")
        await asyncio.sleep(0.02)
    raise Failed(tally.troubles[0])


def _cpu_seconds(groups: Sequence[Sequence[int]]) -> list[float]:
    return [*(sum(map(processes.cpu_seconds, pids)) for pids in groups), time.process_time()]
