"""What five dice make, and which hand is better."""

from collections import Counter
from dataclasses import dataclass, field
from enum import StrEnum
from functools import lru_cache
from itertools import combinations_with_replacement

from games.rules.house_rules import NO_WILD, HouseRules, Straights
from games.rules.values import Value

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


class HandRules(Value, cache_hash=True):
    """The house rules that say what five dice make. Caches of hands and odds are keyed by it."""

    face_order: str
    wild: str
    kickers: bool
    high_die: bool
    straights: Straights


@dataclass(frozen=True, slots=True)
class Hand:
    kind: Kind
    faces: str  # Those of the combination, in the order that they decide.
    kickers: str  # The other dice, best first, where they count.
    strength: tuple[int, ...]  # The better hand has the greater.
    made_of: tuple[int, ...] = field(compare=False)  # The positions of the combination's dice.
    counts_as: str = field(compare=False)  # The dice, with each wild one as what it stands for.


def hand(dice: str, rules: HouseRules) -> Hand:
    return _cached_hand(dice, hand_rules(rules))


@lru_cache(maxsize=2**10)
def hand_rules(rules: HouseRules) -> HandRules:
    return HandRules(rules.face_order, rules.wild, rules.kickers, rules.high_die, rules.straights)


def best_hand(dice: str, rules: HandRules) -> Hand:
    """Each wild die counts as whichever face is best. Not cached: for going through every throw."""
    if rules.wild == NO_WILD:
        return _natural_hand(dice, rules)
    blanks = dice.replace(rules.wild, "{}")
    fillings = combinations_with_replacement(rules.face_order, dice.count(rules.wild))
    hands = (_natural_hand(blanks.format(*faces), rules) for faces in fillings)
    return max(hands, key=lambda made: made.strength)


_cached_hand = lru_cache(maxsize=2**15)(best_hand)  # 20 MB when full.


def _natural_hand(dice: str, rules: HandRules) -> Hand:
    counts, order = Counter(dice), rules.face_order
    ordered = "".join(sorted(counts, key=lambda face: (-counts[face], order.index(face))))
    shape = tuple(counts[face] for face in ordered if counts[face] > 1)
    if shape:
        kind, faces, others = SHAPES[shape], ordered[: len(shape)], ordered[len(shape) :]
    elif ordered in order and rules.straights is not Straights.NONE:
        kind, faces, others = Kind.STRAIGHT, ordered, ""
    elif rules.high_die:
        kind, faces, others = Kind.HIGH_DIE, ordered[0], ordered[1:]
    else:
        kind, faces, others = Kind.HIGH_DIE, "", ""
    kickers = others if rules.kickers else ""
    places = [KINDS[rules.straights].index(kind), *map(order.index, faces + kickers)]
    made_of = tuple(position for position, face in enumerate(dice) if face in faces)
    return Hand(kind, faces, kickers, tuple(-place for place in places), made_of, dice)
