from collections import Counter
from dataclasses import astuple
from itertools import product
from random import Random

import numpy as np
import pytest
from hypothesis import given, settings

from games.rules import flow
from games.rules.moves import Choice, MoveKind
from games.strategy.review import review
from games.strategy.solver import after_choosing, solve
from tests.games.rules.builders import played, rules

from .positions import any_positions, made, positions

NO_SIDE_POT, SIDE_POTS = [20, 20, 20], [20, 1, 3, 20]


def splits(*args, **given):
    return [astuple(split) for split in review(played(*args, **given)).players]


def landings(round, player, choice):
    """The round after each way that the dice can land, with its chance."""
    faces, thrown = round.rules.face_order, 5 - len(choice.keep)
    ways = Counter(tuple(sorted(new)) for new in product(faces, repeat=thrown))
    return [(made(round, player, choice, new), times / 6**thrown) for new, times in ways.items()]


def test_standing_on_a_beaten_hand_throws_away_the_chance_of_an_ace():
    moves = "0 throw KKKKK, 0 stand, 1 throw AAAA9, 1 stand"
    ace = 1 - (5 / 6) ** 2
    assert splits([9, 9], moves) == [
        pytest.approx((0.46435, 1 - ace - 0.46435, 0, ace, 1), abs=1e-4),
        pytest.approx((0.53565, ace - 0.53565, -ace, 0, 0), abs=1e-4),
    ]


def test_a_fold_is_the_folders_own_doing():
    moves = (
        "0 open 5, 0 throw KKKKK, 1 throw AAAA9, 0 check, 1 check, 0 stand, 1 throw AAAAT 0123, "
        "0 bet 10, 1 fold"
    )
    winner, folder = review(played([50, 50], moves, style="betting")).players
    assert (folder.own, folder.others, winner.others) == pytest.approx((-1 / 6, 0, 1 / 6), abs=1e-4)


def test_a_game_of_one_throw_is_all_luck():
    moves = "0 throw AAKQ9, 1 throw AAKQ9, 2 throw 99TJQ, 0 throw 9TJKA, 1 throw QQTJK"
    assert splits([9] * 3, moves, throws=1) == [
        pytest.approx((1 / 3, end - 1 / 3, 0, 0, end)) for end in (0, 1, 0)
    ]


def test_a_stake_on_a_worse_spot_is_a_choice():
    moves = "1 stake 1 beat_two_aces, 0 throw 66543, 1 throw 66554"
    banker, player = review(played([9, 9], moves, game="klondike", layout=True)).players
    assert player.own == -banker.others == pytest.approx(4 / 9 - player.start)
    assert player.luck == pytest.approx(5 / 9)


@settings(max_examples=25, derandomize=True, deadline=None)
@given(any_positions())
def test_the_parts_add_up_and_own_is_what_the_choices_cost(positions):
    round = positions[-1]
    judged = review(round)
    for player, split in enumerate(judged.players):
        assert split.start + split.luck + split.own + split.others == pytest.approx(
            split.end, abs=1e-9
        )
        if round.pots:
            lost = [each.cost for each in judged.throws if each.player == player]
            folds = [
                each.move for each in judged.calls if each.player == player and not each.called
            ]
            lost += [judged.chances[move].players[player] for move in folds]
            assert split.own == pytest.approx(-sum(lost), abs=1e-9)
    if round.pots:  # What one player gains, the others lose.
        assert sum(split.luck for split in judged.players) == pytest.approx(0, abs=1e-9)


def check_luck_averages_zero(round, choice):
    """Gives whether the solver was exact, and so whether there was anything to check."""
    if not (odds := solve(round)).exact:
        return False
    after = [(solve(each), chance) for each, chance in landings(round, round.waiting[0], choice)]
    mean = sum(np.array(each.chances) * chance for each, chance in after)
    assert after_choosing(round, odds, choice) == pytest.approx(mean, abs=1e-8)
    return True


@pytest.mark.parametrize(
    ("stacks", "given"),
    [
        ([9, 9], {}),
        (NO_SIDE_POT, {"kickers": False, "high_die": False}),
        (NO_SIDE_POT, {"kept_dice": "free", "ties": "split", "straights": "above_full_house"}),
        (SIDE_POTS, {"min_bet": 5, "throws": 2, "kickers": False}),
        (NO_SIDE_POT, {"wild": "A"}),
        (NO_SIDE_POT, {"leader_sets_throws": True}),
        ([9, 9], {"faces": "pips", "wild": "1", "straights": "none", "leader_sets_throws": True}),
        ([20, 20], {"style": "betting"}),
        (SIDE_POTS, {"style": "betting", "kept_dice": "free"}),
        (NO_SIDE_POT, {"style": "betting", "throws": 2, "faces": "pips"}),
        (NO_SIDE_POT, {"game": "klondike", "style": "pot"}),
        (NO_SIDE_POT, {"game": "klondike", "ties": "push"}),
        (NO_SIDE_POT, {"game": "klondike", "layout": True, "high_die": False}),
    ],
)
def test_luck_averages_zero_over_every_throw_after_good_choices_and_bad(stacks, given):
    random, checked = Random(1), 0
    while checked < 6:
        rounds = list(positions(rules(**given), stacks, random))
        moves = zip(rounds, rounds[-1].moves, strict=False)
        throws = [(round, move.choice) for round, move in moves if move.do is MoveKind.THROW]
        checked += check_luck_averages_zero(*random.choice(throws))


TIED = "0 throw KKKQ9, 0 stand, 1 throw KKKQ9, 1 stand, 2 throw KKKQ9"
FOLDED = "0 open 2, 0 throw AAKQ9, 1 throw KKQQ9, 2 throw 999TJ, 0 bet 5, 1 fold, 2 call"


@pytest.mark.parametrize(
    ("stacks", "moves", "given"),
    [
        (NO_SIDE_POT, TIED, {}),
        (NO_SIDE_POT, f"{TIED}, 2 stand, 0 throw AAKQ9", {}),
        ([1, 9, 9], f"{TIED}, 2 stand, 0 throw AAAQ9, 0 stand, 1 throw AAAJ9", {"min_bet": 5}),
        ([20, 20, 4], FOLDED, {"style": "betting"}),
    ],
    ids=["a tie in reach", "a re-roll", "a re-roll for two pots", "after a fold and an all-in"],
)
def test_luck_averages_zero_in_rare_places(stacks, moves, given):
    round = played(stacks, moves, **given)
    assert MoveKind.STAND in flow.legal(round)[round.waiting[0]]
    for keep in (0, 1, 2), (0, 1, 2, 3), (1, 3, 4):
        assert check_luck_averages_zero(round, Choice(MoveKind.THROW, keep))


def test_the_luck_in_a_review_averages_zero_over_a_last_throw():
    round = played([9] * 3, TIED, throws=2, ties="split")
    before = review(round).players
    ends = landings(round, 2, Choice(MoveKind.THROW, (0, 1, 4)))
    luck = sum(np.array([s.luck for s in review(end).players]) * chance for end, chance in ends)
    assert luck == pytest.approx([split.luck for split in before], abs=1e-9)
