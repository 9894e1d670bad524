"""What clubs add to the download of a user's data."""

from django.db.models import F
from django.db.models.functions import Coalesce

from accounts.models import User
from games.history.own_data import Rows


def club_data(user: User) -> dict[str, Rows]:
    return {
        "clubs": user.memberships.values(
            "organiser",
            "joined_at",
            code=F("club__code"),
            name=F("club__name"),
            closed_at=F("club__closed_at"),
            key=F("id"),
        ),
        "season_points": user.placings.values(
            "place",
            "points",
            club_code=F("season__club__code"),
            season_number=F("season__number"),
            name=Coalesce("contest__tournament__name", "contest__table__name"),
            finished_at=F("contest__finished_at"),
            key=F("id"),
        ),
    }
