"""Running the clock and the pulse for as long as the server does. Channels has no place for it."""

import asyncio
import logging
from collections.abc import Awaitable, Callable

from asgiref.typing import ASGIReceiveCallable, ASGISendCallable, Scope

from games.live import clock, pulse

logger = logging.getLogger(__name__)

Job = Callable[[], Awaitable[None]]
SECONDS_BETWEEN: dict[Job, float] = {
    clock.tick: 0.2,
    pulse.show_comings_and_goings: 0.3,
    pulse.beat: 3,
    pulse.check_logins: 5,
}


async def lifespan(scope: Scope, receive: ASGIReceiveCallable, send: ASGISendCallable) -> None:
    await receive()
    tasks = [asyncio.create_task(_repeat(*each)) for each in SECONDS_BETWEEN.items()]
    await send({"type": "lifespan.startup.complete"})
    await receive()
    for task in tasks:
        task.cancel()
    await asyncio.wait(tasks)
    await send({"type": "lifespan.shutdown.complete"})


async def _repeat(job: Job, seconds: float) -> None:
    failing = False
    while True:
        try:
            await job()
            failing = False
        except Exception:
            if not failing:  # Once for each outage.
                logger.exception("%s failed, and will be tried until it works.", job.__name__)
            failing = True
        await asyncio.sleep(seconds)
