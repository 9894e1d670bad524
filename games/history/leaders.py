"""The leaderboards: for each game, who has won the most chips this week and of all time."""

from dataclasses import dataclass
from datetime import date

from django import forms
from django.utils import timezone
from django.utils.translation import gettext_lazy as _

from games.models import Ranking
from games.models.totals import ALL_TIME, monday
from games.wording import labels

MAX_PLACES = 25
PERIODS = {"week": _("This week"), "all": _("All time")}


class PeriodForm(forms.Form):
    period = forms.ChoiceField(
        choices=PERIODS,
        required=False,
        error_messages={"invalid_choice": _("The leaders are for this week, or for all time.")},
    )


@dataclass(frozen=True)
class Board:
    title: str
    # Equal results share a place. A reader who is further down comes last, with none.
    places: list[tuple[int | None, Ranking]]


def boards(period: str, reader: int | None) -> list[Board]:
    since = ALL_TIME if period == "all" else monday(timezone.now().date())
    return [_board(game, since, reader) for game in labels.GAMES]


def _board(game: str, since: date, reader: int | None) -> Board:
    active = Ranking.objects.filter(user__is_active=True).select_related("user")
    lines = active.filter(game=game, since=since)
    top = list(lines.order_by("-net", "user")[:MAX_PLACES])
    board = Board(str(labels.GAMES[game]), [(_place(line, top), line) for line in top])
    if reader and len(top) == MAX_PLACES and all(line.user_id != reader for line in top):
        board.places.extend((None, own) for own in lines.filter(user=reader))
    return board


def _place(line: Ranking, top: list[Ranking]) -> int:
    return 1 + sum(other.net > line.net for other in top)
