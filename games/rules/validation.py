"""Reading house rules: their defaults, and which of them go together."""

from games.rules import fields
from games.rules.fields import Fields
from games.rules.house_rules import MAX_RAISES, Game, HouseRules, KeptDice, Straights, StyleName
from games.rules.refusal import Refused
from games.rules.refusal import gettext_noop as _
from games.rules.styles import STYLES


def styles_for(game: Game) -> tuple[StyleName, ...]:
    """The default first."""
    return tuple(name for name, style in STYLES.items() if game in style.games)


def read_rules(given: Fields) -> HouseRules:
    """Fill in the defaults. A refusal has the key at fault as `values["key"]`."""
    for key in given:
        if key not in HouseRules.__struct_fields__:
            raise Refused("malformed", _("There is no house rule called “%(key)s”."), key=key)

    def pick(key: str, choices: tuple[fields.Word, ...]) -> fields.Word:
        return fields.choice(given.get(key, choices[0]), key, choices)

    game = fields.choice(given.get("game"), "game", tuple(Game))
    poker = game is Game.POKER_DICE
    style = pick("style", styles_for(game))
    min_bet = fields.integer(given.get("min_bet", 1), "min_bet", 1, 10**14)
    return HouseRules(
        game=game,
        style=style,
        throws=fields.integer(
            given.get("throws", 3 if poker else 1), "throws", *STYLES[style].throws
        ),
        kept_dice=pick("kept_dice", tuple(KeptDice)),
        kickers=fields.flag(given.get("kickers", poker), "kickers"),
        high_die=fields.flag(given.get("high_die", True), "high_die"),
        straights=pick("straights", tuple(Straights) if poker else (Straights.NONE,)),
        ties=pick("ties", STYLES[style].ties),
        min_bet=min_bet,
        max_bet=fields.integer(given.get("max_bet", 10 * min_bet), "max_bet", min_bet),
        raises=fields.integer(given.get("raises", 1), "raises", 0, MAX_RAISES),
    )
