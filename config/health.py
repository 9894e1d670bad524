"""Whether a move could be saved and heard, for `/health` and the admin's front page."""

import logging
from threading import Condition

from cachetools import TTLCache, cached
from django.core.cache import cache
from django.db import Error, connection
from django.http import HttpRequest, HttpResponse
from django.views.decorators.cache import never_cache
from redis import RedisError

from config import outages
from config.outages import Outage
from config.pool import release_connection

logger = logging.getLogger(__name__)

RECENT_SECONDS = 3  # For which a move that found no room outweighs a trial write that did.

# The first needs a move's rights and lock. The second needs room on the disk, as a small write to
# an existing table may not.
TRIAL_WRITE = """
    UPDATE games_table SET version = version WHERE false;
    DO $$ BEGIN
        CREATE TEMPORARY TABLE health ON COMMIT DROP AS SELECT 1 AS one;
    EXCEPTION WHEN insufficient_privilege THEN NULL;
    END $$
"""


@never_cache
def health(request: HttpRequest) -> HttpResponse:
    problem = postgres_problem()
    release_connection()  # Redis may keep this request waiting.
    problem = problem or redis_problem()
    text = {
        None: "OK",
        Outage.POSTGRES: "Postgres does not answer.",
        Outage.STORAGE: "Postgres cannot save a move. Its disk may be full.",
        Outage.REDIS: "Redis does not answer.",
    }[problem]
    return HttpResponse(f"{text}\n", content_type="text/plain", status=503 if problem else 200)


def postgres_problem() -> Outage | None:
    try:
        connection.ensure_connection()  # The backend checks a connection before it lends it.
        _try_a_write()
    except Error as error:
        is_lost = outages.outage_of(error) is Outage.POSTGRES
        return _logged(Outage.POSTGRES if is_lost else Outage.STORAGE, error)
    return Outage.STORAGE if outages.seconds_since(Outage.STORAGE) < RECENT_SECONDS else None


def redis_problem() -> Outage | None:
    try:
        cache.set("health", True, 1)  # One that is full or read-only would still answer a read.
    except RedisError as error:
        return _logged(Outage.REDIS, error)
    return None


@cached(TTLCache(1, ttl=1), condition=Condition())  # However often anybody asks.
def _try_a_write() -> None:
    with connection.cursor() as cursor:
        cursor.execute(TRIAL_WRITE)


def _logged(outage: Outage, error: Exception) -> Outage:
    logger.error("The health check failed.", exc_info=error, extra={"outage": outage})
    return outage
