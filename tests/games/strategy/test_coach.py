import pytest
from hypothesis import given, settings

from games.rules.moves import Choice, MoveKind
from games.strategy import coach
from games.strategy.review import review
from tests.games.rules.builders import played

from .positions import any_positions

STAND = Choice(MoveKind.STAND)
# One throw is left, and 0 has stood on five kings. Only an ace will do for 1.
DRAWING = (
    "0 open 5, 0 throw KKKKK, 1 throw AAAA9, 0 check, 1 check, 0 stand, 1 throw AAAAT 0123, 0 bet"
)


def test_nines_full_of_tens_should_be_broken_up():
    hint = coach.hint(played([9, 9], "0 throw 9T9T9"), 0)
    assert hint.advice == Choice(MoveKind.THROW, (0, 2, 4))
    assert (round(hint.standing, 2), round(hint.best, 2), hint.exact) == (0.49, 0.55, True)


@pytest.mark.parametrize(("moves", "player"), [("", 0), ("0 throw AAKQ9", 1)])
def test_there_is_no_hint_without_a_choice_to_make(moves, player):
    assert coach.hint(played([9, 9], moves), player) is None


@pytest.mark.parametrize(("bet", "price", "worth"), [(1, 1 / 12, True), (10, 10 / 30, False)])
def test_a_call_sets_the_price_against_the_chance(bet, price, worth):
    hint = coach.hint(played([50, 50], f"{DRAWING} {bet}", style="betting"), 1)
    assert (hint.amount, hint.worth_calling) == (bet, worth)
    assert (hint.price, hint.chance) == pytest.approx((price, 1 / 6))


@pytest.mark.parametrize(("last_stack", "pot"), [(50, 4 * 11), (4, 3 * 11 + 4)])
def test_those_yet_to_answer_pay_for_the_chance_that_they_keep(last_stack, pot):
    throws = ", ".join(f"{player} throw KKQJ9" for player in range(4))
    moves = f"0 open 1, {throws}, 0 bet 10, 1 call"
    (verdict,) = review(played([50, 50, 50, last_stack], moves, style="betting")).calls
    assert (verdict.hint.pot, verdict.hint.price, verdict.cost) == (pot, 10 / pot, 0)


def test_a_short_stack_prices_only_what_it_can_win():
    hint = coach.hint(played([50, 7], f"{DRAWING} 10", style="betting"), 1)
    assert (hint.amount, hint.price) == (2, pytest.approx(2 / 14))


def test_a_call_counts_a_side_pot_when_the_main_pot_is_lost():
    moves = (
        "0 open 5, 0 throw 99TJQ, 1 throw KKKKK, 2 throw AAAAA, 0 check, 1 check, "
        "0 stand, 1 stand, 2 stand, 0 bet 6"
    )
    hint = coach.hint(played([50, 50, 1], moves, style="betting"), 1)
    assert hint.chance == pytest.approx(20 / 23)


def test_a_player_who_rerolls_for_a_side_pot_alone_is_advised_on_that():
    moves = (
        "0 throw AAAAA, 0 stand, 1 throw KKKKK, 1 stand, 2 throw KKKKK, 2 stand, "
        "1 throw QQQQQ, 1 stand, 2 throw KKKK9"
    )
    round = played([1, 9, 9], moves, min_bet=5)
    hint = coach.hint(round, 2)
    assert coach.chances(round).players == (1, 0, 0)
    assert (hint.advice, hint.side_pot) == (Choice(MoveKind.THROW, (0, 1, 2, 3)), True)
    assert (hint.best, hint.standing) == pytest.approx((11 / 36, 0))
    last = review(played([1, 9, 9], f"{moves}, 2 stand", min_bet=5)).throws[-1]
    assert (last.chosen, last.best, last.advice) == (0, 0, STAND)


def test_a_split_pot_counts_by_its_share():
    moves = "0 throw AAKQ9, 1 throw 99TJQ, 2 throw AAKQ9"
    assert coach.chances(played([9] * 3, moves, throws=1, ties="split")).players == (0.5, 0, 0.5)


@pytest.mark.parametrize(("ties", "edge"), [("banker", 0.04957), ("push", 0)])
def test_the_bank_is_ahead_by_its_edge(ties, edge):
    chances = coach.chances(played([9] * 3, game="klondike", ties=ties))
    player = (1 - edge) / 2
    assert chances.players == pytest.approx((1 - player, player, player), abs=5e-6)


@pytest.mark.parametrize(
    ("given", "edge"), [({}, 0.04957), ({"kickers": True}, 0.00635), ({"high_die": False}, 0.05195)]
)
def test_each_spot_has_its_chance_in_a_hint_and_once_staked_on(given, edge):
    expected = {"win": (1 - edge) / 2, "lose": (1 - edge) / 2, "beat_two_aces": 4 / 9}
    hall = {"game": "klondike", "layout": True, **given}
    assert coach.hint(played([9, 9], **hall), 1).spots == pytest.approx(expected, abs=5e-6)
    staked = {on: coach.chances(played([9, 9], f"1 stake 1 {on}", **hall)) for on in expected}
    assert {on: staked[on].players[1] for on in staked} == pytest.approx(expected, abs=5e-6)


def test_the_banker_has_the_mean_of_their_results():
    moves = "1 stake 1, 2 stake 1, 0 throw 66543, 1 throw 11543, 2 throw 66542"
    round = played([9] * 3, moves, game="klondike", ties="push")
    assert coach.chances(round).players == (0.25, 1, 0.5)


def test_a_review_marks_the_throw_that_gave_a_chance_away():
    moves = "0 throw KKKKK, 0 stand, 1 throw AAAA9, 1 throw AAAAT 0123, 1 stand"
    judged = review(played([9, 9], moves))
    assert [verdict.forced for verdict in judged.throws] == [True, False, True, False, False]
    assert [verdict.cost for verdict in judged.throws] == pytest.approx([0, 0, 0, 0, 1 / 6])
    last = judged.throws[-1]
    assert (last.move, last.player, last.dice) == (4, 1, "AAAAT")
    assert last.advice == Choice(MoveKind.THROW, (0, 1, 2, 3))
    plot = [chances.players[1] for chances in judged.chances[3:]]
    assert plot == pytest.approx([11 / 36, 1 / 6, 0], abs=1e-3)


@pytest.mark.parametrize("throw", ["AKQJT 0123", "AKQTJ 0124"])
def test_either_of_two_like_dice_may_be_kept(throw):
    moves = f"0 throw KQJT9, 0 stand, 1 throw AKQJJ, 1 throw {throw}"
    round = played([9, 9], moves, throws=2, straights="above_full_house", ties="split")
    last = review(round).throws[-1]
    assert (last.chosen, last.cost) == (pytest.approx(1 / 6), 0)


@pytest.mark.parametrize(
    ("ending", "chips"),
    [
        ("1, 1 call", 0),
        ("1, 1 fold", 12 / 6 - 1),
        ("10, 1 call", 10 - 30 / 6),
        ("10, 1 fold", 0),
    ],
)
def test_a_call_or_fold_is_graded_in_chips_against_its_price(ending, chips):
    (verdict,) = review(played([50, 50], f"{DRAWING} {ending}", style="betting")).calls
    assert (verdict.move, verdict.player, verdict.called) == (8, 1, "call" in ending)
    assert verdict.cost == pytest.approx(chips)


@pytest.mark.parametrize("answer", ["call", "fold"])
def test_at_the_price_that_breaks_even_neither_answer_is_a_slip(answer):
    moves = f"{DRAWING.replace('open 5', 'open 4')} 2, 1 {answer}"  # 2 for a sixth of 12.
    assert review(played([50, 50], moves, style="betting")).calls[0].cost == 0


@pytest.mark.parametrize(
    ("ending", "chips", "right"),
    [
        ("24, 1 fold", 148 / 6 - 24, True),  # A sixth is 0.45 points over the price.
        ("23, 1 fold", 146 / 6 - 23, False),
        ("26, 1 call", 26 - 152 / 6, True),
        ("27, 1 call", 27 - 154 / 6, False),
    ],
)
def test_an_answer_within_half_a_point_of_the_price_is_right(ending, chips, right):
    moves = f"{DRAWING.replace('open 5', 'open 50')} {ending}"
    (verdict,) = review(played([99, 99], moves, style="betting", max_bet=50)).calls
    assert (verdict.cost, verdict.right) == (pytest.approx(chips), right)


def test_a_call_with_no_chance_loses_all_of_it():
    moves = "0 open 1, 0 throw AAAAA, 1 throw 99TJQ, 0 check, 1 check, 0 stand, 1 stand, 0 bet 10"
    assert review(played([50, 50], f"{moves}, 1 call", style="betting")).calls[0].cost == 10


def test_a_void_round_is_reviewed_as_far_as_it_went():
    judged = review(played([9, 9], "0 throw 999TT"))
    assert [round(each.players[0], 2) for each in judged.chances] == [0.46, 0.55]


@settings(max_examples=30, derandomize=True, deadline=None)
@given(any_positions())
def test_any_round_has_a_review_that_adds_up(positions):
    round = positions[-1]
    judged = review(round)
    assert len(judged.chances) == len(positions)
    throws = [
        n for n, move in enumerate(round.moves) if move.do in (MoveKind.THROW, MoveKind.STAND)
    ]
    assert [verdict.move for verdict in judged.throws] == throws
    for verdict in judged.throws:
        assert 0 <= verdict.chosen <= verdict.best <= 1
        assert verdict.best == pytest.approx(judged.chances[verdict.move].players[verdict.player])
        assert (verdict.advice == round.moves[verdict.move].choice) == (verdict.cost == 0)
    if round.pots:
        assert all(sum(each.players) == pytest.approx(1) for each in judged.chances)
        final = judged.chances[-1].players
        assert tuple(p for p, chance in enumerate(final) if chance) == round.pots[0].winners
    for stake in round.stakes:
        share = {"won": 1, "pushed": 0.5}.get(stake.outcome, 0)
        assert judged.chances[-1].players[stake.player] == share
