"""What is said of each style of play. A `%(…)s` is the house rule of that name."""

from collections.abc import Callable
from typing import TYPE_CHECKING, NamedTuple

from django.utils.translation import gettext, ngettext
from django.utils.translation import gettext_lazy as _

from games.rules.house_rules import HouseRules, StyleName

if TYPE_CHECKING:
    from django_stubs_ext import StrOrPromise


class StyleWords(NamedTuple):
    label: "StrOrPromise"
    stakes: "StrOrPromise"
    sentences: Callable[[HouseRules], list[str]]


def _pot(rules: HouseRules) -> list[str]:
    return [gettext("Everyone puts %(min_bet)s into the pot, and the best hand takes it.")]


def _betting(rules: HouseRules) -> list[str]:
    raises = ngettext(
        "A betting round has at most %(raises)s raise, and costs you at most %(max_bet)s.",
        "A betting round has at most %(raises)s raises, and costs you at most %(max_bet)s.",
        rules.raises,
    )
    return [
        gettext("The last winner opens for %(min_bet)s to %(max_bet)s, and everyone matches it."),
        gettext("You bet after the first throw. The best hand still in takes the pot.")
        if rules.throws == 2
        else gettext(
            "You bet after the first throw and the second. The best hand still in takes the pot."
        ),
        raises if rules.raises else gettext("A bet is at most %(max_bet)s, and cannot be raised."),
    ]


def _bank(rules: HouseRules) -> list[str]:
    stakes = gettext(
        "Everyone stakes %(min_bet)s to %(max_bet)s against the banker, who throws first."
    )
    if not rules.layout:
        return [stakes, gettext("Beat the banker's hand and you win as much as you staked.")]
    return [
        stakes,
        gettext("Your stake goes on one of three spots, and each pays as much as you staked."),
        gettext("“Win” needs a better hand than the banker's, and “Lose” a worse one."),
        gettext("“Beat two aces” needs two pairs or better, whatever the banker has."),
    ]


STYLE_WORDS = {
    StyleName.POT: StyleWords(
        label=_("One stake into a pot"),
        # Translators: A tag on a table. "Stake" is a noun.
        stakes=_("Stake %(min_bet)s"),
        sentences=_pot,
    ),
    StyleName.BETTING: StyleWords(
        label=_("Betting between throws"),
        # Translators: A tag on a table. "Bets" is a noun.
        stakes=_("Bets %(min_bet)s to %(max_bet)s"),
        sentences=_betting,
    ),
    StyleName.BANK: StyleWords(
        label=_("Against a banker"),
        # Translators: A tag on a table. "Stakes" is a noun.
        stakes=_("Stakes %(min_bet)s to %(max_bet)s"),
        sentences=_bank,
    ),
}
