"""Players' points from evening to evening, as coordinates for a template to draw."""

from collections.abc import Sequence
from dataclasses import dataclass
from datetime import datetime
from itertools import accumulate

from django.db.models import Sum

from clubs.history.seasons import Standing
from clubs.models import Season
from games.history.chart import SIZE


@dataclass(frozen=True)
class Line:
    standing: Standing
    points: str  # For a `polyline`.


@dataclass(frozen=True)
class SeasonChart:
    lines: list[Line]
    high: int
    evenings: int
    since: datetime
    until: datetime


def season_chart(season: Season, players: Sequence[Standing]) -> SeasonChart:
    """For a season that has an evening. Every line starts from nothing, before the first."""
    rows = season.placings.filter(user__in=[each.user for each in players])
    sums = rows.values_list("user", "evening").annotate(Sum("points"))
    earned = {(user, evening): points for user, evening, points in sums}
    evenings = dict(season.evenings.order_by("id").values_list("id", "began_at"))
    high = max(each.points for each in players)

    def line(user: int) -> str:
        totals = accumulate((earned.get((user, evening), 0) for evening in evenings), initial=0)
        return " ".join(
            f"{SIZE * step // len(evenings)},{SIZE - SIZE * total // (high or 1)}"
            for step, total in enumerate(totals)
        )

    lines = [Line(each, line(each.user)) for each in players]
    return SeasonChart(lines, high, len(evenings), min(evenings.values()), max(evenings.values()))
