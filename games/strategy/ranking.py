"""Which of the 252 throws beats which, by the rules' own ranking."""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from games.rules.hands import HandRules, best_hand
from games.rules.styles.bank import beats_two_aces
from games.strategy.cache import cache
from games.strategy.keeps import THROWS, Chances


class Ranking(NamedTuple):
    """How the throw of each row compares with the throw of each column."""

    beats: NDArray[np.bool]
    ties: NDArray[np.bool]
    beats_two_aces: NDArray[np.bool]  # For each throw.

    def payoffs(self, tie: float) -> Chances:
        return np.where(self.ties, tie, self.beats)


@cache(megabytes=6)  # 0.13 MB each.
def ranking(rules: HandRules) -> Ranking:
    throws = ("".join(rules.face_order[face] for face in throw) for throw in THROWS)
    hands = [best_hand(dice, rules) for dice in throws]
    strengths = [hand.strength for hand in hands]
    weakest_first = sorted(strengths)
    places = np.array([weakest_first.index(strength) for strength in strengths])
    return Ranking(
        beats=np.greater.outer(places, places),
        ties=np.equal.outer(places, places),
        beats_two_aces=np.array([beats_two_aces(hand) for hand in hands]),
    )
