"""Who a row of `RoundPlayer` or `Seat` is about, without loading their `User`."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

PERSON_COLUMNS = ["user", "user__username", "user__deleted_at", "bot"]

Row = Mapping[str, Any]  # From `values`.


@dataclass(frozen=True)
class Person:
    name: str
    has_profile: bool  # Bots and deleted users have none.
    is_reader: bool


def person(row: Row, reader: int | None) -> Person:
    if row["bot"]:
        return Person(row["bot"], has_profile=False, is_reader=False)
    return Person(row["user__username"], not row["user__deleted_at"], row["user"] == reader)
