import pytest

from games.rules.flow import legal, to_beat
from games.rules.moves import Keep, MoveKind, Plain
from games.rules.pots import kicker
from games.rules.styles import style_of
from games.rules.throwing import next_throw

from .builders import played, refused_for

FIRST_THROWS = "0 open 1, 0 throw AAKQ9, 1 throw KKTJ9"
CHECKS = "0 check, 1 check"


def test_kept_dice_are_locked_unless_they_are_free():
    moves = "0 throw QQ9TA, 0 throw QQ9QT 01"
    assert legal(played([9, 9], moves)) == {
        0: {MoveKind.THROW: Keep((0, 1)), MoveKind.STAND: Plain()}
    }
    assert legal(played([9, 9], moves, kept_dice="free"))[0][MoveKind.THROW] == Keep(())


@pytest.mark.parametrize(
    ("moves", "code", "reason"),
    [
        ("0 stand", "illegal_move", "Throw once"),
        ("0 throw AAAAA 0", "illegal_move", "first throw is all five"),
        ("0 throw AAAAA, 0 throw AAAAA 01234", "illegal_move", "To keep all five"),
        ("0 throw AAAAA, 0 throw KAAAA 0", "illegal_move", "cannot change its face"),
        ("0 throw AAAAA, 0 throw AAAAA 0, 0 throw AAAAA 1", "illegal_move", "must stay aside"),
        ("1 throw AAAAA", "out_of_turn", "another player's turn"),
        ("7 throw AAAAA", "out_of_turn", "another player's turn"),
        ("0 fold", "illegal_move", "must be one of: throw."),
        ("0 throw AAAAA, 0 fold", "illegal_move", "must be one of: throw, stand."),
        ("0 throw AAAA", "malformed", "five of the faces AKQJT9"),
        ("0 throw 11111", "malformed", "five of the faces AKQJT9"),
        ("0 throw AAAAA, 0 stand, 1 throw KKKKK, 1 stand, 0 stand", "out_of_turn", "round is over"),
    ],
)
def test_refused_throws(moves, code, reason):
    assert refused_for(reason, played, [9, 9], moves) == code


@pytest.mark.parametrize(
    ("moves", "throw"),
    [
        ("", 1),
        ("0 throw AAAAK", 2),
        ("0 throw AAAAK, 0 throw AAAAK", 3),
        ("0 throw AAAAK, 0 stand", 1),
        ("0 throw AAAAK, 0 stand, 1 throw AAAAK, 1 stand", 1),
        ("0 throw AAAAK, 0 stand, 1 throw AAAAQ, 1 stand", None),
    ],
)
def test_throws_are_counted_from_one_in_each_turn(moves, throw):
    assert next_throw(played([9, 9], moves)) == throw


@pytest.mark.parametrize(
    ("moves", "throw"),
    [
        ("0 open 1", 1),
        (FIRST_THROWS, None),
        (f"{FIRST_THROWS}, {CHECKS}", 2),
        (f"{FIRST_THROWS}, {CHECKS}, 0 stand, 1 stand, {CHECKS}", 3),
    ],
)
def test_with_betting_a_throw_that_was_passed_up_still_counts(moves, throw):
    assert next_throw(played([9, 9], moves, style="betting", kept_dice="free")) == throw


def test_with_a_bank_the_only_throw_follows_the_stakes():
    assert next_throw(played([9, 9], game="klondike")) is None
    assert next_throw(played([9, 9], "1 stake 1", game="klondike")) == 1


def test_a_reroll_frees_the_dice_that_were_kept():
    round = played([9, 9], "0 throw AAAAK, 0 throw AAAAK 0123, 0 stand, 1 throw AAAAK, 1 stand")
    assert legal(round) == {0: {MoveKind.THROW: Keep(())}}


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


def test_a_folded_hand_is_not_the_one_to_beat():
    moves = f"{FIRST_THROWS}, 2 throw QQTJ9, 0 fold, 1 check"
    assert to_beat(played([9, 9, 9], moves, style="betting")) == 1


@pytest.mark.parametrize(
    ("hands", "given", "face"),
    [
        ("QQQQ9 QQQQK", {}, "K"),
        ("QQAKT QQAJT", {}, "K"),
        ("QQAKT QQJT9 QQAK9", {}, "T"),
        ("KKKKA QQQQ9", {}, None),
        ("QQQQA QQQK9", {}, None),
        ("QQQQK QQQQK", {}, None),
        ("QQQQK QQQQ9", {"kickers": False}, None),
    ],
)
def test_the_kicker_is_the_die_that_beat_the_next_best_hand(hands, given, face):
    throws = [f"{player} throw {dice}" for player, dice in enumerate(hands.split())]
    round = played([9] * len(throws), ", ".join(throws), throws=1, ties="split", **given)
    assert kicker(round.pots[0], round.rules) == face


def test_no_kicker_wins_a_pot_that_the_others_folded():
    round = played([9, 9], "0 open 1, 0 throw QQQQ9, 1 throw QQQQK, 0 fold", style="betting")
    assert kicker(round.pots[0], round.rules) is None


def test_nobody_has_more_throws_than_the_leader_took():
    moves = "0 throw AAKQ9, 0 throw AAAQ9 01, 0 stand, 1 throw KKQJ9, 1 stand, 2 throw 99TJQ"
    round = played([9] * 4, moves, leader_sets_throws=True)
    assert (round.throws_allowed, round.waiting) == (2, (2, 3))
    assert played([9] * 4, f"{moves}, 2 throw 999JQ 01", leader_sets_throws=True).waiting == (3,)


def test_a_reroll_starts_with_all_the_throws_again():
    round = played([9, 9], "0 throw AAKQ9, 0 stand, 1 throw AAKQ9", leader_sets_throws=True)
    assert (round.rerolls, round.throws_allowed) == (1, 3)


@pytest.mark.parametrize(("passes", "seat"), [(True, 3), (False, 7)])
def test_where_the_leader_sets_the_throws_the_lead_passes_to_the_next_seat(passes, seat):
    round = played([9, 9], "0 throw 99TJQ, 1 throw AAAAA", throws=1, leader_sets_throws=passes)
    assert style_of(round.rules).next_lead(round, seats=(2, 7)) == seat
