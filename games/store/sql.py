"""SQL for what every move or socket needs, where the ORM would cost more than the game itself."""

from typing import NamedTuple

from msgspec import json

# Selected with a lock that play needs, which a frozen or cut-off server would keep for 30 s.
HOLD_BRIEFLY = "set_config('idle_in_transaction_session_timeout', '5s', true)"


class Statement(NamedTuple):
    sql: str
    values: list[str]


def for_rows(sql: str, rows: object) -> Statement:
    """The rows go as one JSON value, so the SQL is the same for any number of them."""
    return Statement(sql, [json.encode(rows).decode()])
