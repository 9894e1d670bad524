"""What is on in a user's clubs, for their lobby and the clubs' pages."""

from collections import defaultdict
from collections.abc import Collection, Iterator
from contextlib import suppress
from functools import lru_cache

from django.template.loader import render_to_string
from django.urls import reverse
from django.utils import translation

from clubs.models import ClubTable, Membership, Tournament
from clubs.tournament_lists import TournamentListing, listing_of
from games.lobby.listing import Listing, listing
from games.play.state_format import NewerState
from games.rules.values import Value


class ClubListing(Value, cache_hash=True):
    """Of a table or of a tournament. Equal listings look the same, and are drawn once."""

    code: str
    club_code: str
    club_name: str
    table: Listing | None = None
    tournament: TournamentListing | None = None

    @property
    def url(self) -> str:
        return reverse("table" if self.table else "tournament", args=[self.code])

    @property
    def html(self) -> str:
        return _html(self, translation.get_language())


def club_lists(users: Collection[int]) -> dict[int, tuple[ClubListing, ...]]:
    """For those of the users who have a club."""
    memberships = Membership.objects.filter(user__in=users, club__closed_at=None)
    clubs_of = defaultdict(set)
    for user, code in memberships.values_list("user", "club__code"):
        clubs_of[user].add(code)
    found = listings(set().union(*clubs_of.values()))
    return {
        user: tuple(each for each in found if each.club_code in codes)
        for user, codes in clubs_of.items()
    }


def listings(clubs: Collection[str]) -> list[ClubListing]:
    """What is unfinished in the clubs with these codes: tournaments first, and newest first."""
    return [*_tournaments(clubs), *_tables(clubs)]


def _tournaments(clubs: Collection[str]) -> Iterator[ClubListing]:
    rows = Tournament.objects.unfinished().filter(club__code__in=clubs).order_by("-made_at")
    for row in rows.select_related("club"):
        with suppress(NewerState):
            if club := row.club:
                yield ClubListing(row.code, club.code, club.name, tournament=listing_of(row))


def _tables(clubs: Collection[str]) -> Iterator[ClubListing]:
    rows = ClubTable.objects.filter(club__code__in=clubs, awaited=True, table__due_at__isnull=False)
    for row in rows.select_related("club", "table").order_by("-table"):
        with suppress(NewerState):
            table = listing(row.table.table_state)
            yield ClubListing(table.code, row.club.code, row.club.name, table=table)


@lru_cache(maxsize=1024)
def _html(row: ClubListing, language: str) -> str:
    return render_to_string("clubs/listing.html", {"row": row})
