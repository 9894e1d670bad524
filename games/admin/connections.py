"""What is known of the players' connections around one round."""

from datetime import datetime, timedelta

from django.db.models import Exists, OuterRef, Q

from games.models import Event, Round
from games.play.timing import MIN_SECONDS

# A time-out's event is written just after its move, and the next time-out is a whole clock later.
EVENT_LAG = timedelta(seconds=MIN_SECONDS / 2)


class Connections:
    def __init__(self, row: Round) -> None:
        users = [player.user_id for player in row.players.all()]
        theirs = row.table.events.filter(user__in=users).select_related("user")
        visits = theirs.filter(kind__in=[Event.Kind.CONNECTED, Event.Kind.DISCONNECTED])

        earlier = visits.filter(at__lt=row.started_at).order_by("user", "-at").distinct("user")
        seats = row.table.seats.filter(user=OuterRef("user"), sat_at__lte=row.started_at)
        sat_since = Exists(seats.filter(sat_at__gt=OuterRef("at")))  # So they had come back.
        away = Q(id__in=earlier.values("id"), kind=Event.Kind.DISCONNECTED) & ~sat_since

        later = visits.filter(at__gt=row.ended_at).order_by("user", "at").distinct("user")
        found_dead = Q(id__in=later.values("id"), heard_at__lt=row.ended_at)

        during = Q(at__range=(row.started_at, row.ended_at))
        self.visits = list(visits.filter(away | during | found_dead).order_by("at", "id"))
        span = (row.started_at, row.ended_at + EVENT_LAG)
        self.timeouts = list(theirs.filter(kind=Event.Kind.TIMED_OUT, at__range=span))

    def last_heard(self, user: int | None, at: datetime) -> datetime | None:
        """When the server had last heard from a user whose move was made at this time, if known."""
        for event in self.timeouts:
            if event.user_id == user and abs(event.at - at) < EVENT_LAG:
                return event.heard_at
        visits = [event for event in self.visits if event.user_id == user]
        last = [event for event in visits if event.at <= at][-1:]
        following = [event for event in visits if event.at > at][:1]
        heard = (event.heard_at for event in last + following)
        return next((each for each in heard if each and each <= at), None)
