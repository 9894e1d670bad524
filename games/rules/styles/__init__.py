"""The styles of play. Whatever differs between them is asked of the style's object."""

from games.rules.house_rules import HouseRules, StyleName
from games.rules.styles.bank import BankStyle
from games.rules.styles.base import Style
from games.rules.styles.betting import BettingStyle
from games.rules.styles.pot import PotStyle

STYLES: dict[StyleName, Style] = {
    StyleName.BANK: BankStyle(),  # A game's default is the first that it allows.
    StyleName.POT: PotStyle(),
    StyleName.BETTING: BettingStyle(),
}


def style_of(rules: HouseRules) -> Style:
    return STYLES[rules.style]
