"""Which tables the lobby lists, and in what order. Each list is one query."""

from collections.abc import Collection, Iterator
from contextlib import suppress

from django.db.models import Q, QuerySet

from games.lobby.listing import Listing, listing
from games.models import Seat, Table
from games.play.state_format import NewerState, read_state
from games.play.table import TableState

MAX_PUBLIC = 30

Listings = tuple[Listing, ...]


def public_list() -> Listings:
    with_people = Seat.objects.filter(left_at=None, user__isnull=False).values("table")
    tables = _newest_first().filter(private=False, id__in=with_people)[:MAX_PUBLIC]
    return tuple(sorted(map(listing, _states(tables)), key=lambda each: not each.free_seats))


def own_lists(users: Collection[int]) -> dict[int, Listings]:
    """The tables that each user sits at or hosts, those that wait for them first."""
    seated = Seat.objects.filter(user__in=users, left_at=None).values("table")
    # Only its maker can be a table's host without a seat, and only the maker is indexed.
    tables = _newest_first().filter(Q(id__in=seated) | Q(made_by__in=users, host__in=users))
    found: dict[int, list[Listing]] = {user: [] for user in users}
    for table in _states(tables):
        for user in table.users & found.keys():
            found[user].append(listing(table, user))
    return {
        user: tuple(sorted(listings, key=lambda each: not each.your_turn))
        for user, listings in found.items()
    }


def _newest_first() -> QuerySet[Table]:
    # Not by id: Postgres might then walk back through every finished table.
    return Table.objects.unfinished().order_by("-made_at")


def _states(tables: QuerySet[Table]) -> Iterator[TableState]:
    for text in tables.values_list("state", flat=True):
        with suppress(NewerState):
            yield read_state(text)
