"""A learner's streak and run, worked out from their answers so that nothing can count twice."""

from dataclasses import dataclass
from datetime import UTC, date, datetime, time, timedelta
from itertools import count, groupby

from django.db.models import Max, QuerySet
from django.utils import timezone

from games.models import Answer, Learner

DAY = timedelta(days=1)
DAYS_SHOWN = 7


def today() -> date:
    """One day for the whole world, so that everybody has the same puzzle at once."""
    return timezone.now().astimezone(UTC).date()


def end_of(day: date) -> datetime:
    return datetime.combine(day + DAY, time.min, UTC)


@dataclass(frozen=True)
class Streak:
    days: int  # In a row with an answer, right or wrong. It lasts until today is over.
    best: int
    week: list[tuple[date, bool | None]]  # Whether each day's answer was right, today's last.

    @property
    def played_today(self) -> bool:
        return self.week[-1][1] is not None


@dataclass(frozen=True)
class Run:
    length: int  # Right answers since the last wrong one.
    best: int


def streak(learner: Learner | None) -> Streak:
    daily = _answers(learner).filter(puzzle__number=None).values_list("puzzle__day", "right")
    answered, now = {day: right for day, right in daily if day}, today()

    def ending_on(day: date) -> int:
        return next(back for back in count() if day - back * DAY not in answered)

    week = [now - back * DAY for back in reversed(range(DAYS_SHOWN))]
    return Streak(
        days=ending_on(now) or ending_on(now - DAY),
        best=max((ending_on(day) for day in answered if day + DAY not in answered), default=0),
        week=[(day, answered.get(day)) for day in week],
    )


def run(learner: Learner | None) -> Run:
    answers = _answers(learner).filter(puzzle__day=None).order_by("puzzle__number")
    rights = answers.values_list("right", flat=True)
    lengths = [sum(same) for _, same in groupby(rights)] or [0]
    return Run(lengths[-1], max(lengths))


def next_number(learner: Learner | None) -> int:
    return int(_answers(learner).aggregate(last=Max("puzzle__number", default=0))["last"]) + 1


def _answers(learner: Learner | None) -> QuerySet[Answer]:
    return learner.answers.all() if learner else Answer.objects.none()
