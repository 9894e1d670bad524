"""Working off the queue of rounds to review, in a child process that starts with the first."""

import asyncio
import logging
import sys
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

HUNG_SECONDS = 120
MAX_LINE = 2**24


class ReviewQueue:
    def __init__(self) -> None:
        self._child: Process | None = None
        self._answers = json.Decoder(Judgement | str)

    async def catch_up(self) -> None:
        while records := await run_db(reviews.claim):
            judgements = {}
            for round, record in records.items():
                if isinstance(answer := await self._ask(record), Judgement):
                    judgements[round] = answer
                else:
                    logger.error("The round with id %s will be reviewed later: %s", round, answer)
            await run_db(reviews.store, judgements)

    async def stop(self) -> None:
        child, self._child = self._child, None
        if child:
            with suppress(ProcessLookupError):
                child.kill()
            await child.wait()

    async def _ask(self, record: Fields) -> Judgement | str:
        if not self._child or self._child.returncode is not None:
            self._child = await asyncio.create_subprocess_exec(
                *(sys.executable, "-m", reviewer.__name__),
                cwd=settings.BASE_DIR,
                stdin=PIPE,
                stdout=PIPE,
                limit=MAX_LINE,
            )
        assert self._child.stdin
        assert self._child.stdout
        try:
            self._child.stdin.write(json.encode(record) + b"\n")
            line = await asyncio.wait_for(self._child.stdout.readline(), HUNG_SECONDS)
            answer: Judgement | str = self._answers.decode(line)
        except Exception as error:
            await self.stop()
            return f"the reviewer died or hung, with {error!r}."
        return answer


review_queue = ReviewQueue()
