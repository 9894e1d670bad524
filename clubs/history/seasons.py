"""A season's standings, and how one player has done against each of the others."""

from collections.abc import Sequence
from dataclasses import dataclass

from django.db.models import Count, F, Q, QuerySet, Sum

from clubs.models import Placing, Season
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


def placings(season: Season) -> QuerySet[Placing]:
    return Placing.objects.filter(contest__evening__season=season)


def standings(season: Season, reader: int | None) -> list[Standing]:
    """Best first. Equal points share a place."""
    rows = (
        placings(season)
        .values("user")
        .annotate(total=Sum("points"), played=Count("*"), wins=Count("id", filter=Q(place=1)))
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
    own_place = F("contest__placings__place")
    rows = (
        placings(season)
        .filter(contest__placings__user=user)
        .values_list("user")
        .annotate(
            above=Count("id", filter=Q(place__gt=own_place)),
            level=Count("id", filter=Q(place=own_place)),
            below=Count("id", filter=Q(place__lt=own_place)),
        )
    )
    met = {opponent: counts for opponent, *counts in rows if opponent != user}
    return [HeadToHead(each.person, *met[each.user]) for each in among if each.user in met]
