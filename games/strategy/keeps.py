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
STANDS = slice(-len(THROWS), None)  # The keeps of all five, in the order of the throws.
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


def _of_size(size: int) -> tuple[slice, slice]:
    """The keeps of so many dice, and their states."""
    keeps = [number for keep, number in KEEPS.items() if len(keep) == size]
    states = np.flatnonzero(np.isin(KEPT, keeps))
    return slice(keeps[0], keeps[-1] + 1), slice(states[0], states[-1] + 1)


BY_SIZE = [_of_size(size) for size in range(DICE + 1)]


def _with_one_more_kept(loose: int) -> tuple[slice, NDArray[np.intp]]:
    """The states with so many loose dice, and what each becomes if one of those is set aside."""
    states = [(keep, new) for keep, new in STATES if len(new) == loose]
    more = [
        [STATES[faces((*keep, new[die])), new[:die] + new[die + 1 :]] for keep, new in states]
        for die in range(loose)
    ]
    return BY_SIZE[DICE - loose][1], np.array(more)


def _with_one_less_kept(size: int) -> tuple[slice, NDArray[np.intp]]:
    """The keeps of so many dice, and what each becomes without one of them."""
    keeps = [keep for keep in KEEPS if len(keep) == size]
    less = [[KEEPS[keep[:die] + keep[die + 1 :]] for keep in keeps] for die in range(size)]
    return BY_SIZE[size][0], np.array(less)


_STATE_LAYERS = [_with_one_more_kept(loose) for loose in range(1, DICE + 1)]
_KEEP_LAYERS = [_with_one_less_kept(size) for size in range(1, DICE + 1)]


def best(values: NDArray[Number], kept_dice: KeptDice) -> NDArray[Number]:
    """From a row for each keep, a row for each state: the most that its legal keeps offer."""
    if kept_dice is KeptDice.FREE:
        return best_unlocked(values).take(SHOWN, axis=0)
    return _running_maximum(values.take(KEPT, axis=0), _STATE_LAYERS)


def best_unlocked(values: NDArray[Number]) -> NDArray[Number]:
    """The same where no die is locked, which needs only a row for each throw."""
    return _running_maximum(values.copy(), _KEEP_LAYERS)[STANDS]


def _running_maximum(
    rows: NDArray[Number], layers: list[tuple[slice, NDArray[np.intp]]]
) -> NDArray[Number]:
    """In place, a layer at a time: each row becomes the most of itself and those a die away."""
    for layer, each_die in layers:
        for neighbours in each_die:
            np.maximum(rows[layer], rows.take(neighbours, axis=0), out=rows[layer])
    return rows


def expected(values: NDArray[Number]) -> Chances:
    """From a row for each state, a row for each keep: the mean over how its dice may land."""
    means = []
    for keeps, states in BY_SIZE:
        landings = values[states].reshape(keeps.stop - keeps.start, -1, values.shape[1])
        means.append(CHANCE[states][: landings.shape[1]] @ landings)
    return np.vstack(means)
