"""House rules as players read them: before they sit, on a round's page and in the admin."""

from django.utils.translation import gettext as _
from msgspec.structs import asdict

from games.rules.house_rules import Game, HouseRules, KeptDice, Straights, Ties
from games.wording.styles import STYLE_WORDS


def stakes(rules: HouseRules) -> str:
    return STYLE_WORDS[rules.style].stakes % asdict(rules)


def tags(rules: HouseRules) -> list[str]:
    """The few words that tell one table's rules from another's."""
    ties = {
        Ties.REROLL: _("Ties re-roll"),
        Ties.SPLIT: _("Ties split"),
        Ties.BANKER: _("Bank wins ties"),
        Ties.PUSH: _("Ties push"),
    }
    return [stakes(rules), _("Kickers") if rules.kickers else _("No kickers"), ties[rules.ties]]


def sentences(rules: HouseRules) -> list[str]:
    texts = [
        *STYLE_WORDS[rules.style].sentences(rules),
        *_dice(rules),
        *_hands(rules),
        _ties(rules),
    ]
    return [text % asdict(rules) for text in texts]


def _dice(rules: HouseRules) -> list[str]:
    if rules.throws == 1:
        return [_("You throw all five dice, once.")]
    return [
        _("You have up to %(throws)s throws. After each, keep the dice you like, or stand."),
        _("A die that you keep stays kept.")
        if rules.kept_dice is KeptDice.LOCKED
        else _("A die that you keep may be thrown again later."),
    ]


def _hands(rules: HouseRules) -> list[str]:
    straights = {
        Straights.BELOW_FULL_HOUSE: _("A straight beats three of a kind, but not a full house."),
        Straights.ABOVE_FULL_HOUSE: _("A straight beats a full house."),
        Straights.NONE: _("Straights do not count."),
    }
    texts = [_("The 1 is the ace, and beats the 6.")] if rules.game is Game.KLONDIKE else []
    texts.append(straights[rules.straights])
    if rules.kickers:
        texts.append(_("Between equal combinations, the other dice decide."))
    else:
        texts.append(_("Only the combination counts, not the other dice."))
    if not rules.high_die:
        texts.append(_("Hands with no combination all tie."))
    return texts


def _ties(rules: HouseRules) -> str:
    return {
        Ties.REROLL: _("Players who tie for a pot throw again for it."),
        Ties.SPLIT: _("Players who tie for a pot share it."),
        Ties.BANKER: _("If you tie with the banker, the bank wins."),
        Ties.PUSH: _("If you tie with the banker, you get your stake back."),
    }[rules.ties]
