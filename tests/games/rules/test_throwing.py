import pytest

from games.rules.flow import legal
from games.rules.moves import Do, Keep, Plain
from games.rules.pots import to_beat
from games.rules.refusal import Refused

from .builders import played


def test_kept_dice_are_locked_unless_they_are_free():
    moves = "0 throw QQ9TA, 0 throw QQ9QT 01"
    assert legal(played([9, 9], moves)) == {0: {Do.THROW: Keep((0, 1)), Do.STAND: Plain()}}
    assert legal(played([9, 9], moves, kept_dice="free"))[0][Do.THROW] == Keep(())


@pytest.mark.parametrize(
    ("moves", "reason"),
    [
        ("0 stand", "Throw once"),
        ("0 throw AAAAA 0", "first throw is all five"),
        ("0 throw AAAAA, 0 throw AAAAA 01234", "To keep all five"),
        ("1 throw AAAAA", "another player's turn"),
        ("7 throw AAAAA", "another player's turn"),
        ("0 fold", "must be one of: throw"),
        ("0 throw AAAA", "five of the faces"),
        ("0 throw 11111", "five of the faces"),
        ("0 throw AAAAA, 0 stand, 1 throw KKKKK, 1 stand, 0 stand", "round is over"),
    ],
)
def test_refused_throws(moves, reason):
    with pytest.raises(Refused, match=reason):
        played([9, 9], moves)


def test_a_reroll_frees_the_dice_that_were_kept():
    round = played([9, 9], "0 throw AAAAK, 0 throw AAAAK 0123, 0 stand, 1 throw AAAAK, 1 stand")
    assert legal(round) == {0: {Do.THROW: Keep(())}}


@pytest.mark.parametrize(
    ("moves", "player"),
    [
        ("", None),
        ("0 throw 99TJQ, 1 throw KKTJQ", 1),
        ("0 throw AAKQJ, 1 throw 99TJQ, 2 throw AAKQJ", None),
        ("0 throw AAKQJ, 1 throw KKTJQ, 2 throw AAKQJ, 0 throw 99TJQ", 0),
    ],
)
def test_the_hand_to_beat_is_the_best_thrown_for_this_pot(moves, player):
    assert to_beat(played([9, 9, 9], moves, throws=1)) == player
