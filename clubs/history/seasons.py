"""A season's standings, and how one player has done against each of the others."""

from collections.abc import Sequence
from dataclasses import dataclass

from django.db.models import Count, F, Q, Sum

from clubs.models import Season
from games.history.people import People, Person


@dataclass(frozen=True)
class Standing:
    user: int
    person: Person
    place: int
    points: int
    played: int
    wins: int


@dataclass(frozen=True)
class HeadToHead:
    """In the matches and tournaments that both played, how often the player finished where."""

    opponent: Person
    above: int
    level: int
    below: int


def standings(season: Season, reader: int | None) -> list[Standing]:
    """Best first. Equal points share a place."""
    rows = (
        season.placings.values("user")
        .annotate(total=Sum("points"), played=Count("*"), wins=Count("place", filter=Q(place=1)))
        .order_by("-total", "-wins", "played", "user")
    )
    people, places = People(rows, reader), dict[int, int]()
    return [
        Standing(
            user=row["user"],
            person=people.of(row),
            place=places.setdefault(row["total"], nth),
            points=row["total"],
            played=row["played"],
            wins=row["wins"],
        )
        for nth, row in enumerate(rows, 1)
    ]


def head_to_head(season: Season, user: int, among: Sequence[Standing]) -> list[HeadToHead]:
    """With each of `among` whom the user has met, in that order."""
    their_place = F("contest__placings__place")
    rows = (
        season.placings.filter(user=user)
        .values_list("contest__placings__user")
        .annotate(
            above=Count("place", filter=Q(place__lt=their_place)),
            level=Count("place", filter=Q(place=their_place)),
            below=Count("place", filter=Q(place__gt=their_place)),
        )
    )
    met = {opponent: counts for opponent, *counts in rows if opponent != user}
    return [HeadToHead(each.person, *met[each.user]) for each in among if each.user in met]
