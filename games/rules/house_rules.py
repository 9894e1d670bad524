"""The house rules: their values, their defaults and which of them go together."""

from dataclasses import dataclass
from enum import StrEnum

from games.rules import fields
from games.rules.fields import Fields
from games.rules.refusal import Refused
from games.rules.refusal import gettext_noop as _


class Game(StrEnum):
    POKER_DICE = "poker_dice"
    KLONDIKE = "klondike"


class Style(StrEnum):
    POT = "pot"
    BETTING = "betting"
    BANK = "bank"


class KeptDice(StrEnum):
    LOCKED = "locked"
    FREE = "free"


class Straights(StrEnum):
    BELOW_FULL_HOUSE = "below_full_house"
    ABOVE_FULL_HOUSE = "above_full_house"
    NONE = "none"


class Ties(StrEnum):
    REROLL = "reroll"
    SPLIT = "split"
    BANKER = "banker"
    PUSH = "push"


FACES = {Game.POKER_DICE: "AKQJT9", Game.KLONDIKE: "165432"}  # Best first.
MAX_PLAYERS = {Game.POKER_DICE: 10, Game.KLONDIKE: 8}
MAX_RAISES = 4

# What each game or style allows. The first of each is the default.
STYLES = {Game.POKER_DICE: (Style.POT, Style.BETTING), Game.KLONDIKE: (Style.BANK, Style.POT)}
STRAIGHTS = {Game.POKER_DICE: tuple(Straights), Game.KLONDIKE: (Straights.NONE,)}
TIES = {
    Style.POT: (Ties.REROLL, Ties.SPLIT),
    Style.BETTING: (Ties.REROLL, Ties.SPLIT),
    Style.BANK: (Ties.BANKER, Ties.PUSH),
}
THROWS = {Style.POT: (1, 3), Style.BETTING: (3, 3), Style.BANK: (1, 1)}  # Least and most.


@dataclass(frozen=True)
class HouseRules:
    game: Game
    style: Style
    throws: int
    kept_dice: KeptDice
    kickers: bool
    high_die: bool
    straights: Straights
    ties: Ties
    min_bet: int
    max_bet: int
    raises: int

    @property
    def faces(self) -> str:
        return FACES[self.game]


def read_rules(given: Fields) -> HouseRules:
    """Fill in the defaults. A refusal has the key at fault as `values["key"]`."""
    for key in given:
        if key not in HouseRules.__dataclass_fields__:
            raise Refused("malformed", _("There is no house rule called “%(key)s”."), key=key)

    def pick(key: str, choices: tuple[fields.Word, ...]) -> fields.Word:
        return fields.choice(given.get(key, choices[0]), key, choices)

    game = fields.choice(given.get("game"), "game", tuple(Game))
    poker = game is Game.POKER_DICE
    style = pick("style", STYLES[game])
    min_bet = fields.integer(given.get("min_bet", 1), "min_bet", 1, 10**14)
    return HouseRules(
        game=game,
        style=style,
        throws=fields.integer(given.get("throws", 3 if poker else 1), "throws", *THROWS[style]),
        kept_dice=pick("kept_dice", tuple(KeptDice)),
        kickers=fields.flag(given.get("kickers", poker), "kickers"),
        high_die=fields.flag(given.get("high_die", True), "high_die"),
        straights=pick("straights", STRAIGHTS[game]),
        ties=pick("ties", TIES[style]),
        min_bet=min_bet,
        max_bet=fields.integer(given.get("max_bet", 10 * min_bet), "max_bet", min_bet),
        raises=fields.integer(given.get("raises", 1), "raises", 0, MAX_RAISES),
    )
