"""A player's accuracy lately, and how it has moved."""

from bisect import bisect_right
from dataclasses import dataclass
from itertools import accumulate

from django.db.models import QuerySet
from django.utils import timezone

from games.history.chart import Chart
from games.models import RoundPlayer
from games.strategy.accuracy import accuracy

SEARCHED_ROUNDS = 400
WINDOW = 50  # Decisions. It takes whole rounds, and so may hold a few more.
MIN_CHARTED = 10  # Accuracy over fewer decisions jumps about too much to draw.


@dataclass(frozen=True)
class Trend:
    accuracy: float
    decisions: int
    estimated: bool  # Whether it rests on any round whose chances are approximate.
    earlier: float | None  # In the window before, if there was a whole one.
    earlier_estimated: bool
    chart: Chart | None  # Of the accuracy as it stood after each round.

    @property
    def any_estimated(self) -> bool:
        return self.estimated or self.earlier_estimated


def trend_of(dealt: QuerySet[RoundPlayer]) -> Trend | None:
    """From a user's rounds, newest first."""
    latest = dealt.values_list(
        "ended_at", "review__decisions", "review__chance_lost", "review__estimated_rounds"
    )
    if not (rounds := [row for row in latest[:SEARCHED_ROUNDS] if row[1]][::-1]):
        return None
    times, counts, losses, estimates = zip(*rounds, strict=True)
    made, lost = list(accumulate(counts, initial=0)), list(accumulate(losses, initial=0.0))

    def start(end: int) -> int:
        return max(0, bisect_right(made, made[end] - WINDOW) - 1)

    def after(end: int) -> float:
        return accuracy(lost[end] - lost[start(end)], made[end] - made[start(end)])

    last = len(rounds)
    first = start(last)
    earlier = after(first) if made[first] >= WINDOW else None
    points = [(end, after(end)) for end in range(last + 1) if made[end] >= MIN_CHARTED]
    chart = None
    if len(points) > 1:
        since, until = times[-len(points)], times[-1]
        chart = Chart(points, timezone.localdate(since), timezone.localdate(until))
    return Trend(
        accuracy=after(last),
        decisions=made[last] - made[first],
        estimated=any(estimates[first:]),
        earlier=earlier,
        earlier_estimated=earlier is not None and any(estimates[start(first) : first]),
        chart=chart,
    )
