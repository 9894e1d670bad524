"""One stake each into a pot, and a whole turn each."""

from games.rules.house_rules import Game, HouseRules
from games.rules.refusal import gettext_noop as _
from games.rules.round import Phase, RoundState
from games.rules.styles.base import SHARED_PHASES, PhaseRules, Style


def _ante(round: RoundState) -> RoundState:
    for player in round.still_in:
        round = round.pay(player, "ante", round.rules.min_bet)
    return round


class PotStyle(Style):
    games = (Game.POKER_DICE, Game.KLONDIKE)
    throws = (1, 2, 3)
    wrong_throws = _("A turn has one to three throws. Set “%(key)s” to %(choices)s.")
    unused_rules = ("max_bet", "raises")
    own_rules = ("leader_sets_throws",)
    phase_rules = SHARED_PHASES | {Phase.ANTE: PhaseRules(_ante)}

    def phases(self, rules: HouseRules) -> tuple[Phase, ...]:
        return Phase.ANTE, Phase.TURNS, Phase.SHOWDOWN
