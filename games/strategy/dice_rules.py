"""The part of the house rules that bears on the dice. Rules that share it share their tables."""

from msgspec.structs import replace

from games.rules.hands import HandRules, hand_rules
from games.rules.house_rules import NO_WILD, HouseRules, KeptDice, Ties
from games.rules.values import Value

PLACES = "012345"  # Stand-ins for any game's faces, best first.


class DiceRules(Value, cache_hash=True):
    hands: HandRules
    throws: int
    kept_dice: KeptDice
    rerolls_ties: bool
    leader_sets_throws: bool


def dice_rules(rules: HouseRules) -> DiceRules:
    wild = NO_WILD if rules.wild == NO_WILD else PLACES[rules.face_order.index(rules.wild)]
    return DiceRules(
        hands=replace(hand_rules(rules), face_order=PLACES, wild=wild),
        throws=rules.throws,
        # Only a third throw could pick up a die that was kept.
        kept_dice=rules.kept_dice if rules.throws > 2 else KeptDice.FREE,
        rerolls_ties=rules.ties is Ties.REROLL,
        leader_sets_throws=rules.leader_sets_throws and rules.throws > 1,
    )
