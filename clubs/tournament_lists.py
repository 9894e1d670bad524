"""Tournaments in the lobby. No list takes more queries as it grows."""

from collections.abc import Collection, Iterable, Iterator
from contextlib import suppress
from dataclasses import dataclass
from datetime import UTC, datetime, timedelta

from django.contrib.postgres.expressions import ArraySubquery
from django.db.models import F, OuterRef, Q
from django.template.loader import render_to_string
from django.utils import timezone

from clubs.models import Entry, Membership, Tournament
from clubs.models.tournament import STATUSES
from clubs.tournament.state import Status
from games.play.state_format import NewerState

MAX_PUBLIC = 10
MAX_OWN = 10
PAST = timedelta(days=1)  # For which one that is over stays in a user's own list.


@dataclass(frozen=True)
class TournamentListing:
    code: str
    name: str
    variant: str
    status: str
    starts_at: datetime | None
    players: int
    entry: int
    in_club_list: bool  # Which the lobby shows too.
    own: bool = False
    followed: bool = False  # The lobby takes its reader to their table.

    @property
    def status_label(self) -> str:
        return str(STATUSES[self.status])

    @property
    def html(self) -> str:
        return render_to_string("tournaments/listing.html", {"listing": self})


def public_list() -> tuple[TournamentListing, ...]:
    """Those in play first, and then by their start."""
    public = Tournament.objects.unfinished().filter(private=False)
    soonest = public.order_by(F("due_at").asc(nulls_first=True), "id")
    return tuple(_listings(soonest[:MAX_PUBLIC]))


def own_list(user: int | None) -> tuple[TournamentListing, ...]:
    return own_lists([user])[user] if user else ()


def own_lists(users: Collection[int]) -> dict[int, tuple[TournamentListing, ...]]:
    """Those that each user has entered or made, and may still see, the next to need them first."""
    made = Tournament.objects.filter(organiser__in=users).values("id")
    theirs = Entry.objects.filter(user__in=users).values("tournament").union(made)
    recent = Q(ended_at=None) | Q(ended_at__gt=timezone.now() - PAST)
    members = Membership.objects.filter(club=OuterRef("club"), user__in=users).values("user")
    order = F("ended_at").desc(nulls_first=True), F("due_at").asc(nulls_first=True), "id"
    rows = Tournament.objects.filter(recent, id__in=theirs).annotate(members=ArraySubquery(members))
    found: dict[int, list[TournamentListing]] = {user: [] for user in users}
    for row in rows.order_by(*order):
        with suppress(NewerState):
            people = {row.organiser_id, *(each.user for each in row.tournament_state.entrants)}
            allowed = row.members if row.club_id else users  # type: ignore[attr-defined]
            for user in people.intersection(allowed):
                found[user].append(listing_of(row, user))
    return {user: tuple(listings[:MAX_OWN]) for user, listings in found.items()}


def _listings(rows: Iterable[Tournament]) -> Iterator[TournamentListing]:
    for row in rows:
        with suppress(NewerState):
            yield listing_of(row)


def listing_of(row: Tournament, user: int | None = None) -> TournamentListing:
    state = row.tournament_state
    start = state.plan.starts_at if state.status is Status.WAITING else None
    return TournamentListing(
        code=row.code,
        name=row.name,
        variant=state.plan.variant,
        status=state.status,
        starts_at=datetime.fromtimestamp(start, UTC) if start else None,
        players=len(state.entrants),
        entry=state.plan.entry,
        in_club_list=bool(row.club_id and not state.over),
        own=user is not None,
        followed=bool(user and state.entrant(user) and not state.over),
    )
