"""Working off the queue of rounds to review, in a child process that starts with the first."""

import asyncio
import logging
import os
import sys
import time
from asyncio.subprocess import PIPE, Process
from contextlib import suppress

from django.conf import settings
from msgspec import json

from games.actions import reviews
from games.live.threads import run_db
from games.rules.fields import Fields
from games.strategy import reviewer
from games.strategy.reviewer import Judgement

logger = logging.getLogger(__name__)

COMMAND = (sys.executable, "-m", reviewer.__name__)
HUNG_SECONDS = 120
NAP_SECONDS = 0.005
MAX_LINE = 2**24
FIRST_PAUSE, LONGEST_PAUSE = 1, 300  # Seconds. It doubles with each death in a row.


class ReviewQueue:
    def __init__(self) -> None:
        self._child: Process | None = None
        self._answers = json.Decoder(Judgement | str)
        self._pause = 0
        self._resume_at = 0.0

    async def catch_up(self) -> None:
        while await self._may_work() and (untried := await run_db(reviews.claim)):
            judgements, more = {}, len(untried) == reviews.BATCH
            try:
                for round in list(untried):
                    child = await self._started()
                    # From here the attempt counts, as this round may be what kills the child.
                    if judgement := await self._ask(child, round, untried.pop(round)):
                        judgements[round] = judgement
            except Exception as error:
                await self._back_off(error)
                await run_db(reviews.release, list(untried))
            await run_db(reviews.store, judgements)
            if not more:
                return  # Let some gather: each batch costs the same queries, however small.

    async def stop(self) -> None:
        child, self._child = self._child, None
        if child:
            with suppress(ProcessLookupError):
                child.kill()
            await child.wait()

    async def _may_work(self) -> bool:
        """Not while a short nap overruns: moves are queuing, and need the machine more."""
        began = time.monotonic()
        await asyncio.sleep(NAP_SECONDS)
        return began >= self._resume_at and time.monotonic() - began < 2 * NAP_SECONDS

    async def _started(self) -> Process:
        if not self._child or self._child.returncode is not None:
            self._child = await asyncio.create_subprocess_exec(
                *COMMAND,
                cwd=settings.BASE_DIR,
                stdin=PIPE,
                stdout=PIPE,
                limit=MAX_LINE,
                # Ctrl-C is for the server. In a session of its own, Linux would ignore its `nice`.
                preexec_fn=os.setpgrp,  # uvloop has no `process_group`.
            )
            if await _next_line(self._child) != reviewer.READY:
                raise ChildProcessError("It did not start.")
        return self._child

    async def _ask(self, child: Process, round: int, record: Fields) -> Judgement | None:
        assert child.stdin
        child.stdin.write(json.encode(record) + b"\n")
        if not (line := await _next_line(child)):
            raise ChildProcessError(f"It died on the round with id {round}.")
        answer, self._pause = self._answers.decode(line), 0
        if isinstance(answer, Judgement):
            return answer
        logger.error("The round with id %s will be reviewed later: %s", round, answer)
        return None

    async def _back_off(self, error: Exception) -> None:
        await self.stop()
        self._pause = min(2 * self._pause or FIRST_PAUSE, LONGEST_PAUSE)
        self._resume_at = time.monotonic() + self._pause
        logger.error("The reviewer failed with %r. Reviews resume in %s s.", error, self._pause)


async def _next_line(child: Process) -> bytes:
    assert child.stdout
    return await asyncio.wait_for(child.stdout.readline(), HUNG_SECONDS)


review_queue = ReviewQueue()
