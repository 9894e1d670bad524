"""What clubs and tournaments add when `games` asks. See `games.signals`."""

from collections.abc import Iterator
from typing import Any

from django.db.models import F, Sum
from django.dispatch import receiver

from accounts.models import User
from clubs import audit
from clubs.actions import tournaments
from games import signals
from games.history.own_data import Rows


@receiver(signals.user_departed)
def leave_tournaments(user: User, **kwargs: Any) -> None:
    tournaments.leave_tournaments(user)
    if user.deleted_at:
        tournaments.forget_organiser(user)


@receiver(signals.counting_chips)
def entry_fees(user: User, **kwargs: Any) -> int:
    entries = user.entries.filter(tournament__ended_at=None)
    fees: int = entries.aggregate(fees=Sum("fee", default=0))["fees"]
    return fees


@receiver(signals.listing_own_data)
def own_tournaments(user: User, **kwargs: Any) -> dict[str, Rows]:
    return {
        "tournament_entries": user.entries.values(
            *("entered_at", "fee", "place", "points", "prize"),
            tournament_code=F("tournament__code"),
            tournament_name=F("tournament__name"),
            key=F("id"),
        ),
        "tournaments_organised": user.organised.values(
            "code", "name", "status", "made_at", key=F("id")
        ),
    }


@receiver(signals.auditing)
def audit_tournaments(**kwargs: Any) -> Iterator[str]:
    return audit.faults()
