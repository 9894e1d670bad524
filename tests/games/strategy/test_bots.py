from random import Random

import pytest
from hypothesis import given, settings

from games.rules import flow
from games.rules.moves import Choice, MoveKind
from games.strategy.bots import Level, choose
from tests.games.rules.builders import played

from .positions import any_positions, made


def choice(level, moves, stacks=(50, 50), **given):
    round = played(stacks, moves, **given)
    return choose(round, round.waiting[0], level, Random(0))


@settings(max_examples=60, derandomize=True, deadline=None)
@given(any_positions())
def test_every_level_has_a_legal_choice_wherever_play_leads(positions):
    random = Random(0)
    for round in positions:
        for player in flow.movers(round):
            for level in Level:
                chosen = choose(round, player, level, random)
                assert (
                    made(round, player, chosen, round.rules.face_order).moves[-1].choice == chosen
                )


def test_sharp_breaks_up_a_full_house_that_steady_stands_on():
    assert choice(Level.STEADY, "0 throw 999TT") == Choice(MoveKind.STAND)
    assert choice(Level.SHARP, "0 throw 999TT") == Choice(MoveKind.THROW, (0, 1, 2))


@pytest.mark.parametrize(
    ("dice", "given", "expected"),
    [
        ("K9QK9", {}, Choice(MoveKind.THROW, (0, 1, 3, 4))),
        ("K9QKA", {"kickers": False}, Choice(MoveKind.THROW, (0, 3))),
        ("AKQJ9", {}, Choice(MoveKind.THROW)),
        ("AKQJ9", {"high_die": False}, Choice(MoveKind.THROW)),
        ("K9QKA", {"wild": "9"}, Choice(MoveKind.THROW, (0, 1, 3))),
        ("AAKQ9", {"wild": "A"}, Choice(MoveKind.THROW, (0, 1, 2))),
        ("AAAA9", {"wild": "A"}, Choice(MoveKind.STAND)),
        ("AKQJT", {}, Choice(MoveKind.STAND)),
        ("AKQJT", {"straights": "none"}, Choice(MoveKind.THROW)),
    ],
)
def test_steady_keeps_what_the_rules_count_as_its_combination(dice, given, expected):
    assert choice(Level.STEADY, f"0 throw {dice}", **given) == expected


def test_sharp_stands_on_a_poor_hand_that_wins():
    assert choice(Level.SHARP, "0 throw 99AKQ, 0 stand, 1 throw TTAKQ") == Choice(MoveKind.STAND)


def test_only_easy_stakes_on_the_worst_spot():
    round, random = played([9, 9], game="klondike", layout=True), Random(0)
    spots = {level: {choose(round, 1, level, random).on for _ in range(20)} for level in Level}
    assert spots == {"easy": {"win", "lose", "beat_two_aces"}, "steady": {"win"}, "sharp": {"win"}}


@pytest.mark.parametrize(
    ("level", "expected"),
    [
        (Level.EASY, {2, 4, 6, 10, 12}),
        (Level.STEADY, {2, 4, 6, 8, 10}),
        (Level.SHARP, {2, 4, 6}),
    ],
)
@pytest.mark.parametrize("game", [{"style": "betting"}, {"game": "klondike"}])
def test_bots_vary_their_openings_and_stakes_within_the_limit(level, expected, game):
    def amounts(stack):
        round, random = played([stack] * 2, min_bet=2, max_bet=12, **game), Random(0)
        return {choose(round, round.waiting[0], level, random).amount for _ in range(60)}

    assert amounts(100) == expected
    assert amounts(20) == {2, 4}  # A fifth of the stack.
    assert amounts(3) == {2}


def test_easy_is_sometimes_careless():
    round, random = played([9, 9], "0 throw AAKQ9"), Random(0)
    choices = {choose(round, 0, Level.EASY, random) for _ in range(30)}
    assert choices == {Choice(MoveKind.STAND), Choice(MoveKind.THROW, (0, 1))}


@pytest.mark.parametrize("level", [Level.STEADY, Level.SHARP])
def test_a_bot_bets_the_limit_when_far_ahead_and_folds_when_far_behind(level):
    moves = "0 open 1, 0 throw AAAAK, 1 throw 99TJQ"
    assert choice(level, moves, style="betting") == Choice(MoveKind.BET, amount=10)
    assert choice(level, f"{moves}, 0 bet 10", style="betting") == Choice(MoveKind.FOLD)


@pytest.mark.parametrize(("opening", "bet", "do"), [(10, 1, MoveKind.CALL), (1, 10, MoveKind.FOLD)])
def test_sharp_calls_from_behind_only_at_a_good_price(opening, bet, do):
    moves = f"0 open {opening}, 0 throw AAAKQ, 1 throw KKQJ9, 0 bet {bet}"
    assert choice(Level.SHARP, moves, style="betting") == Choice(do)
