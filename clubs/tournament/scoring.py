"""Points, standings and prizes, all worked out from the results of the tables."""

from collections import Counter
from collections.abc import Sequence
from typing import NamedTuple

from clubs.tournament.state import Entrant, Status, TournamentState

PRIZE_PERCENTS = (50, 30, 20)


def points(places: Sequence[int]) -> list[int]:
    """For each place, 100 times the share of the others below it. An equal place counts half."""
    others = len(places) - 1
    halves = (
        2 * sum(other > place for other in places) + places.count(place) - 1 for place in places
    )
    return [(100 * each + others) // (2 * others) for each in halves]  # Halves round up.


def prizes(pool: int) -> list[int]:
    lesser = [pool * percent // 100 for percent in PRIZE_PERCENTS[1:]]
    return [pool - sum(lesser), *lesser]


class Standing(NamedTuple):
    entrant: Entrant
    place: int
    points: int
    chips: int  # Won or lost over the stages.
    prize: int  # Once it has finished.
    played: bool


def standings(tournament: TournamentState) -> list[Standing]:
    """Best first, with no place shared."""
    scored, chips = Counter[int](), Counter[int]()
    for stage in tournament.stages[: tournament.plan.stages]:
        for match in stage:
            places = [result.place for result in match.results]
            for result, earned in zip(match.results, points(places), strict=True):
                scored[result.user] += earned
                chips[result.user] += result.net
    final = tournament.matches[0].results if tournament.final_begun else ()
    in_final = {result.user: result.place for result in final}
    order = sorted(  # Stable, so whoever entered first wins a tie.
        tournament.entrants,
        key=lambda each: (
            in_final.get(each.user, len(final) + 1),
            -scored[each.user],
            -chips[each.user],
        ),
    )
    played = {user for stage in tournament.stages for match in stage for user in match.players}
    paid = (
        dict(enumerate(prizes(tournament.pool), 1)) if tournament.status is Status.FINISHED else {}
    )
    return [
        Standing(
            each,
            place,
            scored[each.user],
            chips[each.user],
            paid.get(place, 0),
            each.user in played,
        )
        for place, each in enumerate(order, 1)
    ]
