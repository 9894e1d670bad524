"""Who the rows of `RoundPlayer` or `Seat` are about."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from typing import Any

from accounts.models import User

Row = Mapping[str, Any]  # From `values`, with `user` and `bot`.


@dataclass(frozen=True)
class Person:
    name: str
    has_profile: bool = False  # Bots and deleted users have none.
    is_reader: bool = False
    is_guest: bool = False


class People:
    """In a query of their own: for a join, Postgres would scan every user."""

    def __init__(self, rows: Iterable[Row], reader: int | None) -> None:
        users = User.objects.filter(id__in={row["user"] for row in rows})
        found = users.values_list("id", "username", "deleted_at", "is_guest")
        self._users = {
            user: Person(name, has_profile=not deleted, is_reader=user == reader, is_guest=guest)
            for user, name, deleted, guest in found
        }

    def of(self, row: Row) -> Person:
        return self._users[row["user"]] if row["user"] else Person(row["bot"])
