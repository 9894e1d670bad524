from collections.abc import Iterable
from dataclasses import dataclass

from django import template
from django.contrib.auth.models import AnonymousUser
from django.template.defaultfilters import floatformat
from django.utils.translation import gettext

from accounts.models import User
from games.history import scorecards
from games.models import Table
from games.strategy.accuracy import band
from games.strategy.scorecard import Scorecard
from games.wording import luck

register = template.Library()

MIN_FOR_A_BAND = 20  # Decisions.


@dataclass(frozen=True)
class Bar:
    label: str
    amount: str
    length: float  # From -1 to 1.


@register.inclusion_tag("history/scorecards.html")
def luck_and_skill(
    reader: User | AnonymousUser, tables: Iterable[Table], everyone: bool = False
) -> dict[str, object]:
    """A panel with the reader's play at these tables, or everyone's. It needs `css/luck.css`."""
    return {"cards": scorecards.of_tables(tables, reader.pk, everyone)}


@register.inclusion_tag("history/scorecard.html")
def scorecard(card: Scorecard, name: str, own: bool) -> dict[str, object]:
    return {
        "card": card,
        "verdict": luck.verdict(card, None if own else name),
        "mark": f"{luck.ESTIMATE} " if card.estimated_rounds else "",
        "bars": _bars(card),
        "start": luck.amount(card, card.start),
        "end": luck.amount(card, card.end),
    }


@register.filter
def score(accuracy: float, estimated: bool) -> str:
    return (luck.ESTIMATE if estimated else "") + floatformat(accuracy, 1)


@register.simple_tag
def accuracy_band(accuracy: float, decisions: int) -> str:
    return str(luck.BANDS[band(accuracy)]) if decisions >= MIN_FOR_A_BAND else ""


def _bars(card: Scorecard) -> list[Bar]:
    parts = {gettext("The dice"): card.luck}
    if not card.all_luck:
        parts[gettext("Thrown away")] = -card.thrown_away
        if card.right_folds:
            parts[gettext("Folded to save chips")] = card.right_folds
        parts[gettext("Others' choices")] = card.others
    shares = {label: luck.shown(card, share) for label, share in parts.items()}
    longest = max(1, *map(abs, shares.values()))
    return [
        Bar(label, _sign(share) + luck.amount(card, share), share / longest)
        for label, share in shares.items()
    ]


def _sign(share: float) -> str:
    return "+" if share > 0 else "\N{MINUS SIGN}" if share else ""
