"""Checking that a Postgres or Redis named in the settings answers, before Django waits on it."""

from typing import Any

import environ
import psycopg
import redis

from launcher.errors import CannotStart

TIMEOUT = 5


def check_postgres(url: str) -> None:
    database = environ.Env.db_url_config(url)
    given = {
        "connect_timeout": TIMEOUT,
        "dbname": database["NAME"],
        **{key.lower(): database[key] for key in ("USER", "PASSWORD", "HOST", "PORT")},
        **database.get("OPTIONS", {}),
    }
    try:
        psycopg.connect(**for_libpq(given)).close()
    except psycopg.Error as error:
        raise _unreachable("Postgres", "DATABASE_URL", error) from None


def for_libpq(given: dict[str, Any]) -> dict[str, Any]:
    """Those of Django's options for a connection that are set, and are Postgres's own."""
    known = {option.keyword.decode() for option in psycopg.pq.Conninfo.get_defaults()}
    return {key: given[key] for key in known if given.get(key)}


def check_redis(url: str) -> None:
    try:
        with redis.Redis.from_url(
            url, socket_connect_timeout=TIMEOUT, socket_timeout=TIMEOUT
        ) as client:
            client.ping()
    except redis.RedisError as error:
        raise _unreachable("Redis", "REDIS_URL", error) from None


def _unreachable(server: str, setting: str, error: Exception) -> CannotStart:
    reason = str(error).partition("\n")[0].rstrip(".")
    return CannotStart(
        f"Cannot use the {server} in {setting} ({reason}). "
        f"Start it, correct {setting}, or unset it to use a private one."
    )
