"""A club's past evenings, with what was played and who came out on top."""

from collections import defaultdict
from dataclasses import dataclass
from datetime import datetime

from django.db.models import Count
from django.db.models.functions import Coalesce
from django.urls import reverse

from clubs.models import Club, Contest, Evening, Placing
from games.history.paging import Keys
from games.history.people import People, Person

PODIUM = 3


@dataclass(frozen=True)
class Medallist:
    person: Person
    place: int
    points: int


@dataclass(frozen=True)
class PastContest:
    name: str
    url: str
    is_tournament: bool
    players: int
    podium: list[Medallist]


@dataclass(frozen=True)
class PastEvening:
    began_at: datetime
    season: str
    contests: list[PastContest]


def evening_ids(club: Club) -> Keys:
    return Evening.objects.filter(season__club=club).order_by("-id").values_list("id", flat=True)


def past_evenings(ids: list[int], reader: int | None) -> list[PastEvening]:
    """Newest first, each with its contests in the order that they finished."""
    podiums, contests = _podiums(ids, reader), defaultdict(list)
    rows = (
        Contest.objects.filter(evening__in=ids)
        .values("id", "evening", "tournament")
        .annotate(
            name=Coalesce("tournament__name", "table__name"),
            code=Coalesce("tournament__code", "table__code"),
            players=Count("placings"),
        )
        .order_by("finished_at")
    )
    for row in rows:
        url = reverse("tournament" if row["tournament"] else "table", args=[row["code"]])
        contests[row["evening"]].append(
            PastContest(
                row["name"], url, bool(row["tournament"]), row["players"], podiums[row["id"]]
            )
        )
    evenings = Evening.objects.filter(id__in=ids).select_related("season").order_by("-id")
    return [PastEvening(each.began_at, str(each.season), contests[each.id]) for each in evenings]


def _podiums(evenings: list[int], reader: int | None) -> dict[int, list[Medallist]]:
    best = Placing.objects.filter(contest__evening__in=evenings, place__lte=PODIUM)
    rows = best.order_by("place", "id").values("contest", "user", "place", "points")
    people, podiums = People(rows, reader), defaultdict(list)
    for row in rows:
        podiums[row["contest"]].append(Medallist(people.of(row), row["place"], row["points"]))
    return podiums
