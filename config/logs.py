"""A log that can be read after an outage, and shown to anybody."""

import logging
import re
import time

import psycopg
import redis
from django import db

QUIET_SECONDS = 30  # Without another such error, after which the next is a new outage.
# Shorter than a secret, because Postgres cuts off the values that it quotes.
HEX_RUN = re.compile(r"[0-9a-f]{16,}")


def unreachable_service(error: BaseException | None) -> str | None:
    """The service whose loss this error reports, if it does."""
    if isinstance(error, redis.ConnectionError | redis.TimeoutError):
        return "Redis"
    if isinstance(error, db.Error):
        error = error.__cause__ or error
    lost = isinstance(error, psycopg.OperationalError | db.OperationalError)
    # Class 08 is a failed connection, and 57P a server that is stopping or starting.
    state = getattr(error, "sqlstate", None) or "08"
    return "Postgres" if lost and state.startswith(("08", "57P")) else None


class OneLineForAnOutage(logging.Filter):
    """Every request, socket and timer would otherwise report it, each with a traceback."""

    def __init__(self) -> None:
        super().__init__()
        self._quiet_until: dict[str, float] = {}

    def filter(self, record: logging.LogRecord) -> bool:
        error = record.exc_info[1] if record.exc_info else None
        if not (service := unreachable_service(error)):
            return True
        record.msg = "%s is out of reach: %s"
        record.args = service, str(error).partition("\n")[0]
        record.exc_info = record.exc_text = None
        now = time.monotonic()
        is_news = now >= self._quiet_until.get(service, now)
        self._quiet_until[service] = now + QUIET_SECONDS
        return is_news


class WithoutSecrets(logging.Formatter):
    """An error's text can quote a table's state, and with it the secret behind the dice."""

    def format(self, record: logging.LogRecord) -> str:
        return HEX_RUN.sub("[hidden]", super().format(record))
