"""What five dice make, and which hand is better."""

from collections import Counter
from dataclasses import dataclass, field
from enum import StrEnum
from functools import lru_cache

from games.rules.house_rules import HouseRules, Straights

DICE = 5


class Kind(StrEnum):
    FIVE_OF_A_KIND = "five_of_a_kind"
    FOUR_OF_A_KIND = "four_of_a_kind"
    FULL_HOUSE = "full_house"
    STRAIGHT = "straight"
    THREE_OF_A_KIND = "three_of_a_kind"
    TWO_PAIRS = "two_pairs"
    ONE_PAIR = "one_pair"
    HIGH_DIE = "high_die"


# How many dice show each face that is repeated, most first.
SHAPES = {
    (5,): Kind.FIVE_OF_A_KIND,
    (4,): Kind.FOUR_OF_A_KIND,
    (3, 2): Kind.FULL_HOUSE,
    (3,): Kind.THREE_OF_A_KIND,
    (2, 2): Kind.TWO_PAIRS,
    (2,): Kind.ONE_PAIR,
}

_USUAL = tuple(Kind)
KINDS = {  # Best first.
    Straights.BELOW_FULL_HOUSE: _USUAL,
    Straights.ABOVE_FULL_HOUSE: (*_USUAL[:2], Kind.STRAIGHT, Kind.FULL_HOUSE, *_USUAL[4:]),
    Straights.NONE: tuple(kind for kind in _USUAL if kind is not Kind.STRAIGHT),
}


@dataclass(frozen=True)
class Hand:
    kind: Kind
    faces: str  # Those of the combination, in the order that they decide.
    kickers: str  # The other dice, best first, where they count.
    strength: tuple[int, ...]  # The better hand has the greater.
    made_of: tuple[int, ...] = field(compare=False)  # The positions of the combination's dice.


@lru_cache(maxsize=2**15)
def hand(dice: str, rules: HouseRules) -> Hand:
    counts = Counter(dice)
    ordered = "".join(
        sorted(counts, key=lambda face: (-counts[face], rules.face_order.index(face)))
    )
    shape = tuple(counts[face] for face in ordered if counts[face] > 1)
    if shape:
        kind, faces, others = SHAPES[shape], ordered[: len(shape)], ordered[len(shape) :]
    elif ordered in rules.face_order and rules.straights is not Straights.NONE:
        kind, faces, others = Kind.STRAIGHT, ordered, ""
    elif rules.high_die:
        kind, faces, others = Kind.HIGH_DIE, ordered[0], ordered[1:]
    else:
        kind, faces, others = Kind.HIGH_DIE, "", ""
    kickers = others if rules.kickers else ""
    places = [KINDS[rules.straights].index(kind), *map(rules.face_order.index, faces + kickers)]
    made_of = tuple(position for position, face in enumerate(dice) if face in faces)
    return Hand(kind, faces, kickers, tuple(-place for place in places), made_of)
