"""House rules as players read them: before they sit, on a round's page and in the admin."""

from django.utils.translation import gettext as _
from django.utils.translation import ngettext

from games.rules.house_rules import Game, HouseRules, KeptDice, Straights, Style, Ties


def stakes(rules: HouseRules) -> str:
    if rules.style is Style.POT:
        return _("Stake %(min_bet)s") % vars(rules)
    if rules.style is Style.BANK:
        return _("Stakes %(min_bet)s to %(max_bet)s") % vars(rules)
    return _("Bets %(min_bet)s to %(max_bet)s") % vars(rules)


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
    return [
        text % vars(rules) for text in [*_chips(rules), *_dice(rules), *_hands(rules), _ties(rules)]
    ]


def _chips(rules: HouseRules) -> list[str]:
    if rules.style is Style.POT:
        return [_("Everyone puts %(min_bet)s into the pot, and the best hand takes it.")]
    if rules.style is Style.BANK:
        return [
            _("Everyone stakes %(min_bet)s to %(max_bet)s against the banker, who throws first."),
            _("Beat the banker's hand and you win as much as you staked. Then the bank moves on."),
        ]
    raises = ngettext(
        "A betting round has at most %(raises)s raise, and costs you at most %(max_bet)s.",
        "A betting round has at most %(raises)s raises, and costs you at most %(max_bet)s.",
        rules.raises,
    )
    return [
        _("The last winner opens for %(min_bet)s to %(max_bet)s, and everyone matches it."),
        _("You bet after the first throw and the second. The best hand still in takes the pot."),
        raises if rules.raises else _("A bet is at most %(max_bet)s, and cannot be raised."),
    ]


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
