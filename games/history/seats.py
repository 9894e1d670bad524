"""What the seats tell: a user's matches, and each player's account with a table."""

from dataclasses import dataclass
from typing import Any

from django.db.models import Count, F, Max, Prefetch, Q, Sum

from games.history.filters import MatchFilter
from games.history.paging import Page
from games.models import Seat, Table

MAX_ACCOUNTS = 50


@dataclass(frozen=True)
class Account:
    """All of one player's stays at a table."""

    name: str
    has_profile: bool
    bought: int
    chips: int  # Taken away, and still at the table.
    seated: bool
    place: int | None

    @property
    def net(self) -> int:
        return self.chips - self.bought


def matches_page(filter: MatchFilter) -> Page[Seat]:
    """The user's seats. Each has its `net`, and its table has everybody's as `standings`."""
    return filter.page("id", [filter.seat_ids()], _with_standings)


def _with_standings(ids: list[int]) -> list[Seat]:
    seats = Seat.objects.annotate(net=F("stack") - F("bought"))
    placed = seats.exclude(place=None).select_related("user").order_by("place", "id")
    own = seats.filter(id__in=ids).select_related("table").defer("table__state").order_by("-id")
    return list(own.prefetch_related(Prefetch("table__seats", placed, to_attr="standings")))


def accounts(table: Table) -> list[Account]:
    """Best first. A table that never closes has only those who sat down last."""
    players = table.seats.values("user__username", "user__deleted_at", "bot").annotate(
        paid=Sum("bought"),
        chips=Sum("stack"),
        seated=Count("id", filter=Q(left_at=None)),
        placed=Max("place"),
        last=Max("id"),
    )
    latest = map(_account, players.order_by("-seated", "-last")[:MAX_ACCOUNTS])
    return sorted(latest, key=lambda each: (each.place is None, each.place, -each.net, each.name))


def _account(row: Any) -> Account:
    return Account(
        name=row["bot"] or row["user__username"],
        has_profile=not row["bot"] and not row["user__deleted_at"],
        bought=row["paid"],
        chips=row["chips"],
        seated=bool(row["seated"]),
        place=row["placed"],
    )
