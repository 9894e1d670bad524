"""Every way to keep and throw five dice, numbered so that numpy can weigh them all at once.

The order of the dice never matters, so there are only:

- 252 *throws*: what five dice can show;
- 462 *keeps*: the faces of 0 to 5 dice, where keeping all five is standing;
- 4,368 *states*: a keep, and what the other dice then showed. The first 252 have nothing kept, and
  are numbered as the throws are.
"""

from collections import Counter
from collections.abc import Iterable
from itertools import combinations_with_replacement, product
from typing import TypeVar

import numpy as np
from numpy.typing import NDArray

from games.rules.hands import DICE
from games.rules.house_rules import KeptDice

Faces = tuple[int, ...]  # Sorted places in `rules.face_order`.
Chances = NDArray[np.float64]
Number = TypeVar("Number", np.float64, np.int64)

SIDES = range(6)


def faces(dice: Iterable[int]) -> Faces:
    return tuple(sorted(dice))


_WAYS = [Counter(map(faces, product(SIDES, repeat=count))) for count in range(DICE + 1)]
_KEEPS = [keep for size in range(DICE + 1) for keep in combinations_with_replacement(SIDES, size)]

THROWS = {throw: number for number, throw in enumerate(_WAYS[DICE])}
KEEPS = {keep: number for number, keep in enumerate(_KEEPS)}
STATES = {
    state: number
    for number, state in enumerate((keep, new) for keep in KEEPS for new in _WAYS[DICE - len(keep)])
}

# For each state: its keep, its five dice, and its chance given that keep.
KEPT = np.array([KEEPS[keep] for keep, _ in STATES])
SHOWN = np.array([THROWS[faces(keep + new)] for keep, new in STATES])
CHANCE = np.array([_WAYS[len(new)][new] / len(SIDES) ** len(new) for _, new in STATES])

# The chance of each throw after each keep.
LANDS = np.zeros((len(KEEPS), len(THROWS)))
LANDS[KEPT, SHOWN] = CHANCE
FIRST_THROW: Chances = LANDS[KEEPS[()]]


def _with_one_more_kept(loose: int) -> tuple[slice, NDArray[np.intp]]:
    """The states with so many loose dice, and what each becomes if one of those is set aside."""
    states = [(keep, new) for keep, new in STATES if len(new) == loose]
    more = [
        [STATES[faces((*keep, new[die])), new[:die] + new[die + 1 :]] for keep, new in states]
        for die in range(loose)
    ]
    return slice(STATES[states[0]], STATES[states[-1]] + 1), np.array(more)


_LAYERS = [_with_one_more_kept(loose) for loose in range(1, DICE + 1)]


def best(values: NDArray[Number], kept_dice: KeptDice) -> NDArray[Number]:
    """From a row for each keep, a row for each state: the most that its legal keeps offer."""
    most: NDArray[Number] = values.take(KEPT, axis=0)
    for states, each_die in _LAYERS:
        for more in each_die:
            np.maximum(most[states], most.take(more, axis=0), out=most[states])
    return most if kept_dice is KeptDice.LOCKED else most.take(SHOWN, axis=0)


def expected(values: NDArray[Number]) -> Chances:
    """From a row for each state, a row for each keep: the mean over how its dice may land."""
    means, start = [], 0
    for size in range(DICE + 1):
        keeps, landings = len(_WAYS[size]), len(_WAYS[DICE - size])
        block = values[start : start + keeps * landings].reshape(keeps, landings, -1)
        means.append(CHANCE[start : start + landings] @ block)
        start += keeps * landings
    return np.vstack(means)
