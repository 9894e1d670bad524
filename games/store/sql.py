"""SQL for what every move or socket needs, where the ORM would cost more than the game itself."""

from typing import NamedTuple

from msgspec import json


class Statement(NamedTuple):
    sql: str
    values: list[str]


def for_rows(sql: str, rows: object) -> Statement:
    """The rows go as one JSON value, so the SQL is the same for any number of them."""
    return Statement(sql, [json.encode(rows).decode()])
