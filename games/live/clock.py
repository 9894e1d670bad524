"""Acting on tables when they fall due: a time-out, a bot's move or the next round."""

import asyncio
import time
from contextlib import suppress
from random import Random

from games.actions import due
from games.live import changes, failures
from games.live.threads import run_db, run_solver
from games.play import timing
from games.play.commands.playing import BotPlay
from games.play.commands.site import Tick
from games.play.step import Command
from games.play.table import TableState
from games.rules.refusal import Refused
from games.store.loading import load
from games.strategy import bots

_acting: dict[str, asyncio.Task[None]] = {}


async def tick() -> None:
    codes = await run_db(due.claim_due)
    # Without Postgres or Redis this is not reached, so nobody times out while they cannot play.
    up_since = await run_db(due.up_since)
    for code in set(codes) - set(_acting):
        _acting[code] = asyncio.create_task(_act(code, up_since))


async def finish() -> None:
    """Let what has begun end, while there is still an event loop to announce it."""
    if _acting:
        await asyncio.wait(_acting.values(), timeout=3)


async def _act(code: str, up_since: float) -> None:
    try:
        with suppress(Refused):  # Somebody moved first.
            table = await run_db(load, code)
            while (at := timing.due_at(table)) is not None and at <= time.time():
                table = await changes.queue_at(code).change(await _command(table, up_since))
    except Exception as error:
        failures.log(error, code)
    finally:
        del _acting[code]


async def _command(table: TableState, up_since: float) -> Command:
    deal, bot = table.in_play, timing.next_bot(table)
    if not deal or not bot or not bot[1] <= time.time() < timing.deadline(table):
        return Tick(up_since)
    seat = bot[0]
    player, level = deal.seats.index(seat.number), bots.Level(seat.who.level)
    choice = await run_solver(bots.choose, deal.round, player, level, Random())
    return BotPlay(seat.number, table.turn, choice)
