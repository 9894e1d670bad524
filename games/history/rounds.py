"""Rounds with their players, for lists and exports."""

from collections import defaultdict
from dataclasses import dataclass

from django.db.models import QuerySet

from games.history.filters import RoundFilter
from games.history.paging import Page, Paging
from games.models import Round, RoundPlayer, Table


@dataclass(frozen=True)
class Played:
    round: Round
    players: list[RoundPlayer]  # In playing order.
    own: RoundPlayer | None  # That of the user whose list this is, if they were dealt in.


def history_page(filter: RoundFilter) -> Page[Played]:
    return filter.page(
        "round_id",
        [filter.round_ids()],
        lambda ids: listed(Round.objects.filter(id__in=ids), filter.user.id),
    )


def table_page(table: Table, paging: Paging, user: int | None) -> Page[Played]:
    return paging.page(
        "number",
        [table.rounds.values_list("number", flat=True)],
        lambda numbers: listed(table.rounds.filter(number__in=numbers), user),
    )


def listed(rounds: QuerySet[Round], user: int | None) -> list[Played]:
    return with_players(rounds.defer("record"), user)


def with_players(rounds: QuerySet[Round], user: int | None) -> list[Played]:
    """Newest first, in two queries. `prefetch_related` would build a queryset for each round."""
    found = list(rounds.select_related("table").defer("table__state").order_by("-id"))
    players: dict[int, list[RoundPlayer]] = defaultdict(list)
    for player in in_playing_order(*found):
        players[player.round_id].append(player)
    return [Played(round, players[round.id], _own(players[round.id], user)) for round in found]


def in_playing_order(*rounds: Round) -> QuerySet[RoundPlayer]:
    return RoundPlayer.objects.filter(round__in=rounds).select_related("user").order_by("position")


def names(round: Round) -> list[str]:
    """The players' names as they are now, in playing order."""
    return [str(player) for player in in_playing_order(round)]


def _own(players: list[RoundPlayer], user: int | None) -> RoundPlayer | None:
    return next((player for player in players if user and player.user_id == user), None)
