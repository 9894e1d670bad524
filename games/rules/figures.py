"""Exact figures for one throw, from counting all 7,776."""

from collections import Counter
from fractions import Fraction
from functools import lru_cache
from itertools import product

from games.rules.hands import DICE, KINDS, Hand, HandRules, Kind, best_hand, hand_rules
from games.rules.house_rules import HouseRules, Ties
from games.rules.moves import Spot
from games.rules.styles.bank import beats_two_aces

THROWS: int = 6**DICE


@lru_cache(maxsize=32)
def _hands(rules: HandRules) -> Counter[Hand]:
    throws = Counter("".join(sorted(dice)) for dice in product(rules.face_order, repeat=DICE))
    hands = Counter[Hand]()
    for dice, count in throws.items():
        hands[best_hand(dice, rules)] += count
    return hands


def counts(rules: HouseRules) -> dict[Kind, int]:
    """How many throws make each kind of hand, best first."""
    kinds = dict.fromkeys(KINDS[rules.straights], 0)
    for made, count in _hands(hand_rules(rules)).items():
        kinds[made.kind] += count
    return kinds


def bank_edge(rules: HouseRules, on: Spot = Spot.WIN) -> Fraction:
    """The share of a stake that the bank expects to keep."""
    hands = _hands(hand_rules(rules))
    if on is Spot.BEAT_TWO_ACES:
        wins = sum(count for made, count in hands.items() if beats_two_aces(made))
        return 1 - 2 * Fraction(wins, THROWS)
    # Wins and losses balance, so the edge is the chance of a tie, if the bank takes those.
    ties = sum(count**2 for count in hands.values()) if rules.ties is Ties.BANKER else 0
    return Fraction(ties, THROWS**2)
