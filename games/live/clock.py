"""Acting on a table when it falls due: a time-out, a bot's move or the next round."""

import asyncio
import time
from collections.abc import Mapping
from contextlib import suppress
from random import Random

from config.broadcast.hub import hub
from games.live import failures, queries
from games.live.table_loop import TableLoop, loop_for
from games.live.threads import run_db, run_solver
from games.models import Event
from games.play import timing
from games.play.commands.playing import BotPlay
from games.play.commands.site import Tick
from games.play.table import TableState
from games.rules.refusal import Refused
from games.store import presence, visits
from games.strategy import bots

DOWN_SECONDS = 2  # A gap this long in the polls means that this process could not serve.
STUCK_SECONDS = 2  # A process that is this late with its own player's time-out is frozen.

LastHeard = Mapping[int, float]  # When, for each user who has a socket at the table here.


class Clock:
    def __init__(self) -> None:
        self._acting: dict[str, asyncio.Task[None]] = {}
        self._polled_at = self._up_since = 0.0

    def wake(self, code: str, heard: LastHeard) -> None:
        if code not in self._acting:
            self._acting[code] = asyncio.create_task(self._act(code, heard))

    async def claim_overdue(self) -> list[str]:
        codes = await queries.claim_overdue()
        self._up_since, self._polled_at = self.up_since(), time.time()
        return codes

    def up_since(self) -> float:
        """Since when this process has run, with Postgres and Redis, without a break."""
        now = time.time()
        was_down = now - self._polled_at > DOWN_SECONDS
        return now if was_down else max(self._up_since, hub.subscribed_at)

    async def finish(self) -> None:
        """Let what has begun end, while there is still an event loop to announce it."""
        if self._acting:
            await asyncio.wait(self._acting.values(), timeout=3)

    async def _act(self, code: str, heard: LastHeard) -> None:
        loop, tried = loop_for(code), None
        try:
            while (table := await loop.table()).version != tried and _is_due(table):
                tried = table.version
                with suppress(Refused):  # Somebody moved first.
                    await self._do_what_is_due(loop, table, heard)
        except Exception as error:
            failures.log(error, code)
        finally:
            del self._acting[code]

    async def _do_what_is_due(self, loop: TableLoop, table: TableState, heard: LastHeard) -> None:
        deal, bot, now = table.in_play, timing.next_bot(table), time.time()
        if deal and now >= timing.deadline(table):
            await self._time_out(loop, table, heard)
        elif deal and bot and now >= bot[1]:
            seat = bot[0]
            player, level = deal.seats.index(seat.number), bots.Level(seat.who.level)
            choice = await run_solver(bots.choose, deal.round, player, level, Random())
            await loop.submit(BotPlay(seat.number, table.turn, choice))
        else:
            await loop.submit(Tick(self.up_since()))

    async def _time_out(self, loop: TableLoop, table: TableState, heard: LastHeard) -> None:
        """Only the process that has a player's socket knows whether it could have heard them."""
        movers = {seat.who.user for seat in timing.movers(table) if seat.who.user}
        # Without Redis this raises, so nobody times out while news may not be reaching them.
        spared = movers & await presence.users_elsewhere(table.code) - heard.keys()
        stuck = spared and time.time() > timing.deadline(table) + STUCK_SECONDS
        up_since = time.time() if stuck else self.up_since()
        after = await loop.submit(Tick(up_since, frozenset(spared)))
        still_to_move = {seat.who.user for seat in timing.movers(after) if after.turn == table.turn}
        timed_out = (movers - still_to_move) & heard.keys()
        kind = Event.Kind.TIMED_OUT
        if timed_out:
            await run_db(visits.record, [(table.code, u, kind, heard[u]) for u in timed_out])


def _is_due(table: TableState) -> bool:
    due = timing.due_at(table)
    return due is not None and due <= time.time()


clock = Clock()
