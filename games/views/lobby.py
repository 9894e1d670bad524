"""The front page. Every open lobby asks for its tables again and again, so that is two queries."""

from dataclasses import dataclass
from functools import cached_property, lru_cache

from django.db.models import Q, QuerySet
from django.http import HttpRequest, HttpResponse
from django.shortcuts import render
from django.template.loader import render_to_string
from django.utils.translation import get_language
from django.views.decorators.cache import never_cache

from games.actions.chips import refill_due
from games.models import Seat, Table
from games.play.commands.seating import open_seats
from games.play.lineup import Status, status
from games.play.state_format import read_state
from games.play.table import TableState
from games.play.timing import movers

MAX_YOURS, MAX_PUBLIC = 50, 30


@dataclass(frozen=True)
class Listing:
    table: TableState
    user: int | None  # Only in their own list.

    @property
    def your_turn(self) -> bool:
        return any(seat.who.user == self.user for seat in movers(self.table) if seat.who.user)

    @property
    def free_seats(self) -> int:
        return 0 if self.table.match_begun else len(open_seats(self.table))

    @property
    def playing(self) -> bool:
        return status(self.table) is Status.PLAYING

    @cached_property
    def html(self) -> str:
        context = {"listing": self, "table": self.table, "terms": self.table.terms}
        return render_to_string("games/lobby_listing.html", context)


@lru_cache(maxsize=256)
def _listing(state: str, user: int | None, language: str) -> Listing:
    """So that a table is read and drawn once for each change, however many lobbies are open."""
    return Listing(read_state(state), user)


@never_cache
def lobby(request: HttpRequest) -> HttpResponse:
    user = request.user
    refill = refill_due(user) if user.is_authenticated else 0
    return render(request, "games/lobby.html", {"refill": refill, **_listings(user.id)})


@never_cache
def tables(request: HttpRequest) -> HttpResponse:
    return render(request, "games/lobby_tables.html", _listings(request.user.id))


def _listings(user: int | None) -> dict[str, object]:
    # Not by id: Postgres might then walk back through every finished table.
    live = Table.objects.unfinished().order_by("-made_at").only("state")
    yours = list(_of_user(live, user)[:MAX_YOURS]) if user else []
    with_people = Seat.objects.filter(left_at=None, user__isnull=False).values("table")
    public = live.filter(private=False, id__in=with_people).exclude(id__in=[t.id for t in yours])
    your_listings = [_listing(table.state, user, get_language()) for table in yours]
    public_listings = [_listing(table.state, None, get_language()) for table in public[:MAX_PUBLIC]]
    return {
        "yours": sorted(your_listings, key=lambda listing: not listing.your_turn),
        "public": sorted(public_listings, key=lambda listing: not listing.free_seats),
        "your_turn": any(listing.your_turn for listing in your_listings),
    }


def _of_user(tables: QuerySet[Table], user: int) -> QuerySet[Table]:
    seated = Seat.objects.filter(user=user, left_at=None).values("table")
    # Only its maker can be a table's host without a seat, and only the maker is indexed.
    return tables.filter(Q(id__in=seated) | Q(made_by=user, host=user))
