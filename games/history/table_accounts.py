"""What each player brought to a table, and took away."""

from dataclasses import dataclass

from django.contrib.postgres.aggregates import ArrayAgg
from django.db.models import Count, Max, Q, Sum

from games.history.people import People, Person, Row
from games.models import Table

MAX_ACCOUNTS = 50


@dataclass(frozen=True)
class Account:
    """All of one player's stays at a table."""

    person: Person
    bought: int
    chips: int  # At the end of their last stay, or now if they are still seated.
    taken_earlier: int  # At the ends of their other stays.
    seated: bool
    place: int | None

    @property
    def net(self) -> int:
        return self.chips + self.taken_earlier - self.bought


def accounts(table: Table, reader: int | None) -> list[Account]:
    """Best first. A table that never closes has only those who sat down last."""
    players = table.seats.values("user", "bot").annotate(
        paid=Sum("bought"),
        stacks=ArrayAgg("stack", order_by="id"),
        seated=Count("id", filter=Q(left_at=None)),
        placed=Max("place"),
        last=Max("id"),
    )
    rows = players.order_by("-seated", "-last")[:MAX_ACCOUNTS]
    people = People(rows, reader)
    latest = (_account(row, people.of(row)) for row in rows)
    return sorted(latest, key=lambda a: (a.place is None, a.place, -a.net, a.person.name))


def _account(row: Row, person: Person) -> Account:
    *earlier, last = row["stacks"]
    return Account(
        person=person,
        bought=row["paid"],
        chips=last,
        taken_earlier=sum(earlier),
        seated=bool(row["seated"]),
        place=row["placed"],
    )
