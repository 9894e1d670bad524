"""Which of the 252 throws beats which, by the rules' own ranking."""

from dataclasses import dataclass
from functools import lru_cache

import numpy as np
from numpy.typing import NDArray

from games.rules.hands import hand
from games.rules.house_rules import HouseRules
from games.strategy.keeps import THROWS, Chances


@dataclass(frozen=True)
class Ranking:
    """How the throw of each row compares with the throw of each column."""

    beats: NDArray[np.bool]
    ties: NDArray[np.bool]

    def payoffs(self, tie: float) -> Chances:
        return np.where(self.ties, tie, self.beats)


@lru_cache(maxsize=64)
def ranking(rules: HouseRules) -> Ranking:
    throws = ("".join(rules.face_order[face] for face in throw) for throw in THROWS)
    strengths = [hand(dice, rules).strength for dice in throws]
    weakest_first = sorted(strengths)
    places = np.array([weakest_first.index(strength) for strength in strengths])
    return Ranking(np.greater.outer(places, places), np.equal.outer(places, places))
