import pytest

from games.rules.flow import default_move, legal
from games.rules.moves import MoveKind, StakeRange, read_choice

from .builders import played, refused_for, stacks


def test_a_stake_is_held_to_the_limit_the_stack_and_the_banks_share():
    assert legal(played([50, 50, 3], game="klondike", min_bet=5, max_bet=8)) == {
        1: {MoveKind.STAKE: StakeRange(5, 8)},
        2: {MoveKind.STAKE: StakeRange(3, 3)},
    }
    assert legal(played([9, 50, 50], game="klondike", min_bet=5))[1] == {
        MoveKind.STAKE: StakeRange(4, 4)
    }


def test_the_banks_share_is_no_bigger_for_the_last_to_stake():
    assert legal(played([9, 50, 50], "1 stake 4", game="klondike")) == {
        2: {MoveKind.STAKE: StakeRange(1, 4)}
    }


def test_nobody_stakes_twice():
    twice = "1 stake 1, 1 stake 1"
    assert refused_for("another player", played, [50] * 3, twice, game="klondike") == "out_of_turn"


def test_the_default_stake_is_the_least():
    assert default_move(played([50, 50], game="klondike", min_bet=3), 1).amount == 3


def test_a_banker_needs_a_chip_for_each_other_player():
    assert refused_for("banker's stack", played, [1, 5, 5], game="klondike") == "malformed"


def test_each_stake_is_paid_or_collected():
    stakes = "1 stake 2, 2 stake 3, 3 stake 4"
    throws = "0 throw 66234, 1 throw 11234, 2 throw 66154, 3 throw 55162"
    round = played([20] * 4, f"{stakes}, {throws}", game="klondike")
    assert [stake.outcome for stake in round.stakes] == ["won", "lost_tie", "lost"]
    assert stacks(round) == [25, 22, 17, 16]


def test_a_layout_offers_three_spots():
    stake = legal(played([50, 50], game="klondike", layout=True))[1][MoveKind.STAKE]
    assert stake.on == ("win", "lose", "beat_two_aces")


@pytest.mark.parametrize(
    ("on", "dice", "ties", "outcome"),
    [
        ("lose", "11234", "banker", "won"),
        ("lose", "55523", "banker", "lost"),
        ("lose", "44415", "banker", "lost_tie"),
        ("lose", "44415", "push", "pushed"),
        ("beat_two_aces", "22335", "banker", "won"),
        ("beat_two_aces", "44415", "push", "won"),
        ("beat_two_aces", "11654", "push", "lost"),
    ],
)
def test_each_spot_against_a_banker_with_three_fours(on, dice, ties, outcome):
    moves = f"1 stake 2 {on}, 0 throw 44426, 1 throw {dice}"
    (stake,) = played([9, 9], moves, game="klondike", layout=True, ties=ties).stakes
    assert (stake.on, stake.outcome) == (on, outcome)


def test_a_spot_is_read_in_any_case_and_an_unknown_one_is_refused():
    assert read_choice({"do": "stake", "amount": 1, "on": "LOSE"}).on == "lose"
    red = {"do": "stake", "amount": 1, "on": "red"}
    assert refused_for("“on” must be one of", read_choice, red) == "malformed"
