"""Rounds as records and as CSV. No export has a table's code, so that one is safe to pass on."""

import calendar
import csv
import io
import json
import re
from collections.abc import Callable, Iterable, Iterator, Sequence
from typing import Any

from games.history.paging import Keys
from games.history.rounds import Played, listed, names, with_players
from games.models import Round, RoundPlayer

BATCH = 100

COLUMNS = "ended_at_utc table round game opponents dice hand result net returned".split()  # noqa: SIM905
_MONTHS = "|".join([*calendar.month_abbr[1:], *calendar.month_name[1:], "sept"])
# What a spreadsheet would take for a formula, a number, a truth value or a date.
_NOT_TEXT = re.compile(rf"(?i)[\W\d_]|(true|false)\Z|({_MONTHS})\W*\d")


def exported(round: Round) -> dict[str, Any]:
    """The round's record, with the names that are left out of the stored one."""
    return _record(round, names(round))


def json_lines(ids: Keys, user: int) -> Iterator[str]:
    for batch in _batches(ids, user, with_players):
        records = (_record(each.round, list(map(str, each.players))) for each in batch)
        yield "".join(json.dumps(record, separators=(",", ":")) + "\n" for record in records)


def csv_lines(ids: Keys, user: int) -> Iterator[str]:
    yield "\N{BYTE ORDER MARK}" + ",".join(COLUMNS) + "\r\n"  # Without it Excel misreads UTF-8.
    for batch in _batches(ids, user, listed):
        text = io.StringIO()
        rows = (_row(each, each.own) for each in batch if each.own)
        csv.writer(text, quoting=csv.QUOTE_NONNUMERIC).writerows(rows)
        yield text.getvalue()


def as_text(value: str) -> str:
    return f"'{value}" if _NOT_TEXT.match(value) else value


def _batches(ids: Keys, user: int, load: Callable[..., list[Played]]) -> Iterator[list[Played]]:
    """Newest first. Each batch is found by key, so no cursor or connection outlasts it."""
    left = ids = ids.order_by("-round_id")
    while batch := list(left[:BATCH]):
        yield load(Round.objects.filter(id__in=batch, void=False), user)
        left = ids.filter(round__lt=batch[-1])


def _record(round: Round, names: Sequence[str]) -> dict[str, Any]:
    stored = round.record
    return {
        "format": stored["format"],
        "table": round.table.name,
        "round": round.number,
        **stored,
        "players": [{"name": n, **p} for n, p in zip(names, stored["players"], strict=True)],
    }


def _row(played: Played, own: RoundPlayer) -> Iterable[str | int]:
    round = played.round
    return (
        f"{round.ended_at:%Y-%m-%d %H:%M:%S}",
        as_text(round.table.name),
        round.number,
        round.game,
        as_text(", ".join(str(player) for player in played.players if player is not own)),
        " ".join(own.dice),  # Spaced, or Klondike's would be a number.
        own.hand,
        _result(own),
        own.net,
        own.returned,
    )


def _result(player: RoundPlayer) -> str:
    if player.won:
        return "won"
    if player.folded:
        return "folded"
    return "lost" if player.net else "even"
