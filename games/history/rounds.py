"""Rounds with their players, for lists and exports."""

from collections.abc import Sequence
from dataclasses import dataclass
from datetime import datetime
from itertools import groupby
from operator import itemgetter

from django.db.models import Case, F, QuerySet, When

from games.history.filters import RoundFilter
from games.history.paging import Page, Paging
from games.history.people import People, Person, Row
from games.models import Round, RoundPlayer, Table
from games.rules.styles import STYLES

COLUMNS = [
    *["round", "round__number", "round__void", "table__code", "table__name", "game", "ended_at"],
    *["position", "user", "bot", "dice", "hand", "net", "won", "folded", "returned"],
    *["program", "table__for_points"],
]
# From the record, which every round has had. Only the first player's row pays for opening it.
RECORDED = {
    name: Case(When(position=0, then=F(f"round__record__{path}")))
    for name, path in {"style": "rules__style", "throw_off": "throw_off"}.items()
}


@dataclass(frozen=True)
class ListedPlayer:
    person: Person
    dice: str
    hand: str
    net: int
    won: bool
    folded: bool
    returned: int
    banker: bool
    program: bool


@dataclass(frozen=True)
class ListedRound:
    id: int
    number: int
    void: bool
    throw_off: bool
    for_points: bool
    game: str
    ended_at: datetime
    table_code: str
    table_name: str
    players: list[ListedPlayer]  # In playing order.

    @property
    def own(self) -> ListedPlayer | None:
        return next((player for player in self.players if player.person.is_reader), None)


def history_page(filter: RoundFilter) -> Page[ListedRound]:
    return filter.page(
        "round_id", [filter.round_ids()], lambda ids: list_rounds(filter.user.id, round__in=ids)
    )


def table_page(table: Table, paging: Paging, reader: int | None) -> Page[ListedRound]:
    return paging.page(
        "number",
        [table.rounds.values_list("number", flat=True)],
        lambda numbers: list_rounds(reader, round__table=table, round__number__in=numbers),
    )


def list_rounds(reader: int | None, **lookups: object) -> list[ListedRound]:
    """Newest first, by lookups on `RoundPlayer`. Building models would be slow."""
    players = RoundPlayer.objects.filter(**lookups).order_by("-round_id", "position")
    rows = players.values(*COLUMNS, **RECORDED)
    people = People(rows, reader)
    return [_round(list(group), people) for _, group in groupby(rows, itemgetter("round"))]


def in_playing_order(round: Round) -> QuerySet[RoundPlayer]:
    return round.players.select_related("user").order_by("position")


def _round(players: Sequence[Row], people: People) -> ListedRound:
    row = players[0]
    banker = STYLES[row["style"]].banker
    return ListedRound(
        id=row["round"],
        number=row["round__number"],
        void=row["round__void"],
        throw_off=bool(row["throw_off"]),
        for_points=row["table__for_points"],
        game=row["game"],
        ended_at=row["ended_at"],
        table_code=row["table__code"],
        table_name=row["table__name"],
        players=[_player(player, people.of(player), banker) for player in players],
    )


def _player(row: Row, person: Person, banker: int | None) -> ListedPlayer:
    return ListedPlayer(
        person=person,
        dice=row["dice"],
        hand=row["hand"],
        net=row["net"],
        won=row["won"],
        folded=row["folded"],
        returned=row["returned"],
        banker=row["position"] == banker,
        program=row["program"],
    )
