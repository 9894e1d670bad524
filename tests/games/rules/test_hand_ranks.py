from itertools import product
from math import comb

import pytest

from games.rules.hand_ranks import dice_of_rank, hand_rank, usual_dice, usual_kind, usual_rules
from games.rules.hands import hand

from . import builders

HANDS = comb(6 + 5 - 1, 5)


@pytest.mark.parametrize(("game", "best"), [("poker_dice", "AAAAA"), ("klondike", "11111")])
def test_every_hand_has_a_rank_in_the_order_of_the_rules(game, best):
    rules = usual_rules(game)
    throws = ["".join(dice) for dice in product(rules.face_order, repeat=5)]
    assert {hand_rank(dice, game) for dice in throws} == set(range(1, HANDS + 1))
    strengths = [hand(dice_of_rank(each, game), rules).strength for each in range(1, HANDS + 1)]
    assert strengths == sorted(set(strengths))
    assert dice_of_rank(HANDS, game) == best


def test_a_rank_gives_its_dice_back_with_the_combination_first():
    assert dice_of_rank(hand_rank("A9Q99", "poker_dice"), "poker_dice") == "999AQ"


def test_no_dice_are_below_every_hand():
    assert (hand_rank("", "klondike"), dice_of_rank(0, "klondike")) == (0, "")


def test_pips_rank_as_the_cards_of_the_same_place():
    assert usual_dice("65411", builders.rules(faces="pips", wild="1")) == "AKQ99"
    assert usual_dice("65411", builders.rules("klondike")) == "65411"


@pytest.mark.parametrize(
    ("dice", "game", "kind"),
    [("9TJQK", "poker_dice", "straight"), ("23456", "klondike", "high_die")],
)
def test_the_kind_of_a_hand_is_by_the_games_default_rules(dice, game, kind):
    assert usual_kind(dice, game) == kind
