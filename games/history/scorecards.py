"""Stored scorecards, added up: for a round, for some tables, or for all of a user's play."""

from collections.abc import Iterable
from dataclasses import dataclass

from django.db.models import QuerySet, Sum

from games.history.people import People, Person, Row
from games.models import PendingReview, ReviewDay, Round, RoundPlayer, Table
from games.strategy.scorecard import Scorecard

FIGURES = Scorecard.__struct_fields__


@dataclass(frozen=True)
class Scorecards:
    players: list[tuple[Person, Scorecard]]  # The reader first, and then by name.
    pending: int = 0  # Rounds that have yet to be reviewed, and so are left out.

    @property
    def graded(self) -> bool:
        return any(card.calls for _, card in self.players)

    @property
    def estimated(self) -> bool:
        return any(card.estimated_rounds for _, card in self.players)


def of_round(round: Round, reader: int | None, everyone: bool) -> Scorecards:
    return _of_rounds(reader, everyone, round=round)


def of_tables(tables: Iterable[Table], reader: int | None, everyone: bool) -> Scorecards:
    return _of_rounds(reader, everyone, round__table__in=tables)


def of_days(days: QuerySet[ReviewDay]) -> Scorecard | None:
    sums = days.aggregate(**{f"sum_{name}": Sum(name) for name in FIGURES})
    return _scorecard(sums) if sums["sum_rounds"] else None


def _of_rounds(reader: int | None, everyone: bool, **rounds: object) -> Scorecards:
    if not (everyone or reader):
        return Scorecards([])
    whose = {} if everyone else {"user": reader}
    # Counted first, so that a round which is reviewed in between is not missed by both queries.
    pending = PendingReview.objects.filter(**rounds).count()
    reviewed = RoundPlayer.objects.filter(review__isnull=False, **rounds, **whose)
    sums = {f"sum_{name}": Sum(f"review__{name}") for name in FIGURES}
    rows = reviewed.values("user", "bot").annotate(**sums)
    people = People(rows, reader)
    players = [(people.of(row), _scorecard(row)) for row in rows]
    players.sort(key=lambda each: (not each[0].is_reader, each[0].name.lower()))
    return Scorecards(players, pending)


def _scorecard(sums: Row) -> Scorecard:
    return Scorecard(*(sums[f"sum_{name}"] for name in FIGURES))
