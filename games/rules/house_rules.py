"""The house rules: their names and values. `validation` has which of them go together."""

from enum import StrEnum

from games.rules.values import Value


class Game(StrEnum):
    POKER_DICE = "poker_dice"
    KLONDIKE = "klondike"


class StyleName(StrEnum):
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


class HouseRules(Value, cache_hash=True):  # Caches of hands and odds are keyed by it.
    game: Game
    style: StyleName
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
    def face_order(self) -> str:
        return FACES[self.game]
