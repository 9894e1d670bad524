from collections import Counter
from itertools import product
from random import Random

import numpy as np
import pytest

from games.rules.house_rules import KeptDice
from games.rules.moves import Choice, MoveKind
from games.strategy.keeps import THROWS
from games.strategy.solver import solve
from games.strategy.turn import Turn, plan
from tests.games.rules.builders import played, rules

from .brute_force import brute_force
from .positions import made, positions


def test_five_of_a_kind_in_three_free_throws_has_its_published_chance():
    five_alike = np.array([[len(set(throw)) == 1] for throw in THROWS], dtype=float)
    values, endings = plan(Turn(3), five_alike, KeptDice.FREE)
    assert values.item() == pytest.approx(347897 / 7558272, abs=1e-14)  # OEIS A096256.
    assert np.vdot(endings, five_alike) == pytest.approx(347897 / 7558272, abs=1e-14)


def test_the_first_of_two_players_is_behind():
    assert solve(played([9, 9])).chances == pytest.approx((0.46435, 0.53565), abs=5e-6)


def test_the_first_of_two_players_is_ahead_if_they_set_the_throws():
    odds = solve(played([9, 9], leader_sets_throws=True))
    assert odds.chances == pytest.approx((0.589, 0.411), abs=5e-4)


@pytest.mark.parametrize("ties", ["reroll", "split"])
@pytest.mark.parametrize(("game", "players"), [("poker_dice", 10), ("klondike", 8)])
def test_with_one_throw_no_seat_is_better(game, players, ties):
    round = played([9] * players, game=game, style="pot", throws=1, ties=ties)
    assert solve(round).chances == pytest.approx([1 / players] * players)


LAST_OF_THREE = "0 throw KKKQQ, 0 stand, 1 throw KKKQQ, 1 stand, 2 throw KKQQ9"
OPENING = "0 open 1, 0 throw KKKK9, 1 throw AAAAK, 0 check, 1 check"
CROWDED = (
    "0 open 1, 0 throw AAAKQ, 1 throw AAAKK, 2 throw AAAQ9, 3 throw AAAKK, "
    "0 check, 1 check, 2 check, 3 check, "
    "0 throw AAAKJ 0123, 1 stand, 2 throw AAAQJ 012, 3 throw AAAK9 0123"
)


@pytest.mark.parametrize(
    ("moves", "given", "dice", "order"),
    [
        ("0 throw KKKQQ, 0 stand, 1 throw KKQQ9", {}, "KKKQQ| |KKQQ9", (1, 1)),
        ("0 throw KKKQT, 0 throw KKKQA 0123", {"ties": "split"}, "KKKQ|A |", (0, 1, 1, 1)),
        (LAST_OF_THREE, {"ties": "split"}, "KKKQQ| KKKQQ| |KKQQ9", (2, 2)),
        (LAST_OF_THREE, {"ties": "split", "kept_dice": "free"}, "KKKQQ| KKKQQ| |KKQQ9", (2, 2)),
        (
            "0 throw AKQJT, 0 stand, 1 throw AKQ99",
            {"ties": "split", "throws": 2, "straights": "above_full_house", "kickers": False},
            "AKQJT| |AKQ99",
            (1,),
        ),
        (f"{OPENING}, 0 throw KKKKQ 0123", {"style": "betting"}, "KKKK|Q |AAAAK", (1, 0, 1)),
        (
            "0 throw AKKQ9, 0 stand, 1 throw AQQT9",
            {"ties": "split", "wild": "A", "kept_dice": "free"},
            "AKKQ9| |AQQT9",
            (1, 1),
        ),
        (
            "0 throw 66542, 0 throw 66512 012, 0 stand, 1 throw 14432",
            {"ties": "split", "faces": "pips", "wild": "1", "leader_sets_throws": True},
            "66512| |14432",
            (1,),
        ),
        (
            "0 open 1, 0 throw KKK9A, 1 throw AQQJJ, 0 check, 1 check, 0 throw KKKTA 0124",
            {"style": "betting", "throws": 2, "ties": "split", "wild": "A"},
            "KKKTA| |AQQJJ",
            (1,),
        ),
        (
            CROWDED,
            {"style": "betting", "ties": "split"},
            "AAAK|J AAAKK| AAA|QJ AAAK|9",
            (0, 2, 3),
        ),
    ],
)
def test_the_solver_agrees_with_brute_force(moves, given, dice, order):
    round = played([9] * len(dice.split()), moves, **given)
    odds = solve(round)
    margin = 1e-11 if round.rules.ties == "split" else 1e-5  # It knows a re-roll to five places.
    assert odds.chances == pytest.approx(brute_force(round.rules, dice, order), abs=margin)
    assert odds.exact


@pytest.mark.parametrize("wild", ["none", "9"])
def test_a_leader_weighs_a_better_hand_against_giving_away_a_throw(wild):
    moves = "0 throw KKK9T, 0 throw KKK9Q 0123"
    round = played([9, 9], moves, leader_sets_throws=True, ties="split", wild=wild)
    standing = brute_force(round.rules, "KKK9Q| |", (1, 1))[0]
    endings = [f"KKK9{new}| |" for new in "AKQJT9"]
    throwing = np.mean([brute_force(round.rules, dice, (1, 1, 1))[0] for dice in endings])
    assert solve(round).choices == pytest.approx(
        {Choice(MoveKind.STAND): standing, Choice(MoveKind.THROW, (0, 1, 2, 3)): throwing},
        abs=1e-11,
    )


def mean_after(round, choice):
    """Everyone's chance, over all the ways that the dice may land."""
    count = 0 if choice.do is MoveKind.STAND else 5 - len(choice.keep)
    ways = Counter(tuple(sorted(new)) for new in product(round.rules.face_order, repeat=count))
    after = [solve(made(round, round.waiting[0], choice, new)).chances for new in ways]
    return np.average(after, axis=0, weights=list(ways.values()))


@pytest.mark.parametrize(
    ("stacks", "given"),
    [
        ([9, 9, 9], {}),
        ([1, 9, 9], {"min_bet": 5, "kept_dice": "free", "kickers": False, "throws": 2}),
        ([50, 50], {"style": "betting"}),
        ([50, 50], {"style": "betting", "kept_dice": "free", "ties": "split"}),
        ([9, 9, 9], {"game": "klondike"}),
        ([9, 9, 9], {"leader_sets_throws": True, "faces": "pips", "wild": "1"}),
        ([9, 9], {"leader_sets_throws": True, "kept_dice": "free"}),
        ([50, 50], {"style": "betting", "throws": 2, "wild": "A"}),
        ([9] * 4, {"game": "klondike", "layout": True, "ties": "push"}),
    ],
)
def test_a_chance_is_the_mean_of_the_chances_that_follow_it(stacks, given):
    """With the showdown right, this makes every chance right, one move back at a time."""
    random = Random(4)
    throwing = [each for each in positions(rules(**given), stacks, random) if solve(each).choices]
    assert throwing
    for round in throwing:
        odds, mover = solve(round), round.waiting[0]
        assert odds.chances == pytest.approx(mean_after(round, odds.best), abs=1e-8)
        other = random.choice(list(odds.choices))
        assert odds.choices[other] == pytest.approx(mean_after(round, other)[mover], abs=1e-8)


def test_a_reroll_is_a_new_game_among_those_tied():
    tie = "0 throw AAAAA, 0 stand, 1 throw KKKKK, 1 stand, 2 throw AAAAA, 2 stand"
    assert solve(played([9] * 3, tie)).chances == pytest.approx((0.46435, 0, 0.53565), abs=5e-6)


def test_a_rerolls_leader_from_another_pot_makes_the_main_pot_approximate():
    hands = "KKKKK", "KKKKK", "AAAAA", "AAAAA"
    moves = "0 throw KKKKK, 0 stand, " + ", ".join(f"{p} throw {hands[p]}" for p in (1, 2, 3))
    round = played([9, 9, 1, 1], moves, min_bet=5, leader_sets_throws=True)
    assert (solve(round).exact, solve(round, (0, 1)).exact) == (False, True)


def test_a_reroll_in_betting_is_of_whole_turns():
    moves = "0 open 1, 0 throw AAAAA, 1 throw AAAAA, 0 check, 1 check, 0 stand, 1 stand"
    for stage in moves, f"{moves}, 0 check, 1 check":
        odds = solve(played([9, 9], stage, style="betting"))
        assert odds.chances == pytest.approx((0.46435, 0.53565), abs=5e-6)


def test_standing_in_betting_skips_one_throw_only_if_dice_are_free():
    moves = "0 open 1, 0 throw AAAA9, 1 throw KKKKK, 0 check, 1 check"
    locked = solve(played([9, 9], moves, style="betting"))
    free = solve(played([9, 9], moves, style="betting", kept_dice="free", ties="split"))
    assert locked.choices[Choice(MoveKind.STAND)] == 0
    assert locked.choices[Choice(MoveKind.THROW, (0, 1, 2, 3))] == pytest.approx(11 / 36, abs=1e-3)
    assert free.choices[Choice(MoveKind.STAND)] == pytest.approx(1 / 6, abs=1e-3)


def test_standing_in_a_whole_turn_ends_it_even_if_dice_are_free():
    round = played([9, 9], "0 throw KKKKK, 0 stand, 1 throw AAAA9", kept_dice="free", ties="split")
    assert solve(round).choices[Choice(MoveKind.STAND)] == 0


def test_three_players_in_betting_are_approximate_until_one_folds():
    moves = "0 open 1, 0 throw AAKQ9, 1 throw 99TJQ, 2 throw KKKJ9, 0 bet 1"
    three = solve(played([9] * 3, moves, style="betting"))
    two = solve(played([9] * 3, f"{moves}, 1 fold", style="betting"))
    assert (three.exact, two.exact) == (False, True)
    assert two.chances[1] == 0
    # A pair of nines is seldom in it, so the exact figures for two must be close.
    assert three.chances == pytest.approx(two.chances, abs=three.chances[1] + 0.01)
    assert three.chances[1] < three.chances[0] < three.chances[2]
