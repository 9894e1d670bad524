"""Blocking work, off the event loop and off Channels' one shared thread."""

from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from typing import ParamSpec, TypeVar, cast

from asgiref.sync import sync_to_async
from channels.db import database_sync_to_async
from django.conf import settings

from games.strategy.cache import NotWarm, without_warming

P = ParamSpec("P")
T = TypeVar("T")

_queries = ThreadPoolExecutor(settings.LIVE_THREADS, "queries")
_solver = ThreadPoolExecutor(2, "solver")
_warming = ThreadPoolExecutor(4, "warming")


async def run_db(work: Callable[P, T], *args: P.args, **kwargs: P.kwargs) -> T:
    run = database_sync_to_async(work, thread_sensitive=False, executor=_queries)
    return cast(T, await run(*args, **kwargs))


async def run_solver(work: Callable[P, T], *args: P.args, **kwargs: P.kwargs) -> T:
    """For the solver, which must not keep a table's query waiting.

    Work that needs the solver warmed starts again on other threads, so that no warm answer queues
    behind it. It must therefore have no side effects.
    """
    quick = sync_to_async(without_warming()(work), thread_sensitive=False, executor=_solver)
    with suppress(NotWarm):
        return await quick(*args, **kwargs)
    return await sync_to_async(work, thread_sensitive=False, executor=_warming)(*args, **kwargs)
