"""The front page. Every open lobby asks for its tables again and again, so that is two queries."""

from dataclasses import dataclass

from django.db.models import Q, QuerySet
from django.http import HttpRequest, HttpResponse
from django.shortcuts import render
from django.views.decorators.cache import never_cache

from games.actions.chips import refill_due
from games.models import Seat, Table
from games.play import table as play
from games.play.commands.seating import open_seats
from games.play.lineup import Status, status
from games.play.timing import movers

MOST_YOURS, MOST_PUBLIC = 50, 30


@dataclass(frozen=True)
class Listing:
    table: play.Table
    user: int | None

    @property
    def your_turn(self) -> bool:
        return any(seat.who.user == self.user for seat in movers(self.table) if seat.who.user)

    @property
    def free_seats(self) -> int:
        return 0 if self.table.match_begun else len(open_seats(self.table))

    @property
    def playing(self) -> bool:
        return status(self.table) is Status.PLAYING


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
    yours = list(_of_user(live, user)[:MOST_YOURS]) if user else []
    with_people = Seat.objects.filter(left_at=None, user__isnull=False).values("table")
    public = live.filter(private=False, id__in=with_people).exclude(id__in=[t.id for t in yours])
    your_listings = [Listing(table.play, user) for table in yours]
    public_listings = [Listing(table.play, user) for table in public[:MOST_PUBLIC]]
    return {
        "yours": sorted(your_listings, key=lambda listing: not listing.your_turn),
        "public": sorted(public_listings, key=lambda listing: not listing.free_seats),
        "your_turn": any(listing.your_turn for listing in your_listings),
    }


def _of_user(tables: QuerySet[Table], user: int) -> QuerySet[Table]:
    seated = Seat.objects.filter(user=user, left_at=None).values("table")
    # Only its maker can be a table's host without a seat, and only the maker is indexed.
    return tables.filter(Q(id__in=seated) | Q(made_by=user, host=user))
