"""A user's finished matches, with their standings."""

from collections.abc import Sequence
from dataclasses import dataclass
from datetime import datetime
from itertools import groupby
from operator import itemgetter

from django.db.models import F

from games.history.filters import MatchFilter
from games.history.paging import Page
from games.history.people import People, Person, Row
from games.models import Seat

MATCH_COLUMNS = [
    "table__code",
    "table__name",
    "table__game",
    "table__for_points",
    "table__seats__left_at",
]


@dataclass(frozen=True)
class Placing:
    person: Person
    place: int
    net: int


@dataclass(frozen=True)
class ListedMatch:
    table_code: str
    table_name: str
    game: str
    for_points: bool
    left_at: datetime  # When the reader did.
    standings: list[Placing]

    @property
    def own(self) -> Placing:
        return next(placing for placing in self.standings if placing.person.is_reader)


def matches_page(filter: MatchFilter) -> Page[ListedMatch]:
    return filter.page("id", [filter.seat_ids()], lambda ids: _list_matches(filter.user.id, ids))


def _list_matches(reader: int, seat_ids: list[int]) -> list[ListedMatch]:
    """Newest first. `table__seats` is the reader's own seat throughout."""
    rows = (
        Seat.objects.filter(table__seats__in=seat_ids, place__isnull=False)
        .order_by("-table__seats__id", "place", "id")
        .values(*MATCH_COLUMNS, "user", "bot", "place", net=F("stack") - F("bought"))
    )
    people = People(rows, reader)
    return [_match(list(seats), people) for _, seats in groupby(rows, itemgetter("table__code"))]


def _match(seats: Sequence[Row], people: People) -> ListedMatch:
    row = seats[0]
    return ListedMatch(
        table_code=row["table__code"],
        table_name=row["table__name"],
        game=row["table__game"],
        for_points=row["table__for_points"],
        left_at=row["table__seats__left_at"],
        standings=[Placing(people.of(seat), seat["place"], seat["net"]) for seat in seats],
    )
