"""One scale for the hands of a game, whatever the house rules of the tables they were thrown at.

Dice count as they fell, with no face wild, and pips as the cards of the same rank.
"""

from functools import cache
from itertools import combinations_with_replacement

from games.rules.hands import DICE, Kind, hand
from games.rules.house_rules import HouseRules
from games.rules.validation import read_rules


@cache
def usual_rules(game: str) -> HouseRules:
    return read_rules({"game": game, "kickers": True})


def usual_dice(dice: str, rules: HouseRules) -> str:
    """The same dice with the game's usual faces, which are what the other functions here take."""
    usual = usual_rules(rules.game).face_order
    if rules.face_order == usual:
        return dice
    return dice.translate(str.maketrans(rules.face_order, usual))


def usual_kind(dice: str, game: str) -> Kind:
    return hand(dice, usual_rules(game)).kind


def hand_rank(dice: str, game: str) -> int:
    """From 1 for the worst of the 252 hands, and 0 for no dice."""
    return _ranks(game)[in_order(dice, usual_rules(game).face_order)]


def dice_of_rank(rank: int, game: str) -> str:
    return list(_ranks(game))[rank]


@cache
def _ranks(game: str) -> dict[str, int]:
    rules = usual_rules(game)
    throws = combinations_with_replacement(rules.face_order, DICE)
    hands = [in_order("".join(dice), rules.face_order) for dice in throws]
    hands.sort(key=lambda dice: hand(dice, rules).strength)
    return {dice: rank for rank, dice in enumerate(["", *hands])}


def in_order(dice: str, faces: str) -> str:
    """The commonest face first, and then the best."""
    return "".join(sorted(dice, key=lambda face: (-dice.count(face), faces.index(face))))
