"""Exact figures for one throw, from counting all 7,776."""

from collections import Counter
from fractions import Fraction
from functools import lru_cache
from itertools import product

from games.rules.hands import DICE, KINDS, Hand, Kind, hand
from games.rules.house_rules import HouseRules, Ties

THROWS: int = 6**DICE


@lru_cache(maxsize=32)
def _hands(rules: HouseRules) -> Counter[Hand]:
    throws = Counter("".join(sorted(dice)) for dice in product(rules.face_order, repeat=DICE))
    hands = Counter[Hand]()
    for dice, count in throws.items():
        hands[hand(dice, rules)] += count
    return hands


def counts(rules: HouseRules) -> dict[Kind, int]:
    """How many throws make each kind of hand, best first."""
    kinds = dict.fromkeys(KINDS[rules.straights], 0)
    for made, count in _hands(rules).items():
        kinds[made.kind] += count
    return kinds


def bank_edge(rules: HouseRules) -> Fraction:
    """Wins and losses balance, so the edge is the chance of a tie, if the bank takes those."""
    if rules.ties is not Ties.BANKER:
        return Fraction(0)
    return Fraction(sum(count**2 for count in _hands(rules).values()), THROWS**2)
