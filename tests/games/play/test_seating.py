import pytest

from games.play import timing
from games.play.commands.hosting import AddBot, Start
from games.play.commands.seating import Leave, Sit, SitIn, SitOut, TopUp
from games.play.effects import Left, Sat, ToppedUp
from games.play.seat import Leaving

from .evening import EAST, NORTH, SOUTH, WEST, Evening, person


def test_a_public_open_table_starts_with_two_and_the_lowest_seat_leads():
    evening = Evening()
    evening.do(Sit(person(NORTH), seat=3))
    assert evening.status == "waiting"
    evening.do(Sit(person(EAST), seat=1))
    assert evening.order == [EAST, NORTH]


def test_sitting_down_brings_the_buy_in_to_the_table():
    [sat] = Evening().after(Sit(person(EAST), seat=2)).of(Sat)
    assert (sat.seat.number, sat.seat.who, sat.seat.stack) == (2, person(EAST), 20)


def test_one_who_sits_down_during_a_round_is_dealt_into_the_next():
    evening = Evening(NORTH, EAST, SOUTH)
    assert evening.order == [NORTH, EAST]
    assert evening.refusal(evening.move(SOUTH, "throw")).code == "out_of_turn"
    evening.next_round()
    assert SOUTH in evening.order


@pytest.mark.parametrize(
    ("command", "code"),
    [
        (Sit(person(NORTH)), "already_seated"),
        (Sit(person(SOUTH), seat=0), "seat_taken"),
        (Sit(person(SOUTH), seat=4), "seat_taken"),
        (Leave(SOUTH), "not_seated"),
        (TopUp(NORTH), "round_in_play"),
    ],
)
def test_refusals(command, code):
    assert Evening(NORTH, EAST).refusal(command).code == code


def test_a_private_table_keeps_a_seat_for_its_host_and_waits_for_them():
    evening = Evening(EAST, SOUTH, seats=3, private=True)
    for command in Sit(person(WEST)), AddBot(NORTH, "easy"):
        assert evening.refusal(command).code == "table_full"
    evening.sit(NORTH)
    assert evening.status == "waiting"
    evening.do(Start(NORTH, first=1))
    assert evening.order == [SOUTH, NORTH, EAST]


def test_leaving_out_of_turn_leaves_the_turn_alone_and_pays_after_the_round():
    evening = Evening(NORTH, EAST, ties="split")
    turn = evening.table.turn
    evening.do(Leave(EAST))
    assert (evening.table.turn, evening.of(Left)) == (turn, [])
    evening.play(NORTH, "throw")
    evening.play(NORTH, "stand")
    assert evening.moves[2:] == [("throw", "leaving"), ("stand", "leaving")]
    assert evening.of(Left)[0].seat.stack + evening.table.seats[0].stack == 40


def test_leaving_after_the_round_keeps_ones_moves_and_can_be_taken_back():
    evening = Evening(NORTH, EAST)
    evening.do(Leave(NORTH, Leaving.AFTER_ROUND))
    evening.do(Leave(EAST, Leaving.AFTER_ROUND))
    evening.do(SitIn(EAST))
    assert evening.moves == []
    evening.finish_round()
    assert [seat.who.user for seat in evening.table.seats] == [EAST]


def test_a_top_up_brings_the_stack_to_the_buy_in():
    evening = Evening(NORTH, EAST)
    evening.finish_round()
    evening.set_stacks(33, 7)
    evening.do(TopUp(EAST))
    assert [effect.amount for effect in evening.of(ToppedUp)] == [13]
    for user in NORTH, EAST:
        assert evening.refusal(TopUp(user)).code == "stack_full"


def test_after_ten_minutes_sat_out_or_broke_a_player_is_stood_up():
    evening = Evening(NORTH, EAST, SOUTH, private=True)
    evening.set_stacks(20, 20, 0)
    evening.do(SitOut(EAST))
    assert timing.due_at(evening.table) == evening.now + 600
    evening.wait(599)
    assert not evening.of(Left)
    evening.wait(1)
    assert [effect.seat.who.user for effect in evening.of(Left)] == [EAST, SOUTH]


def test_the_ten_minutes_start_afresh_each_time_that_a_player_sits_out():
    evening = Evening(NORTH, EAST, private=True)
    evening.do(SitOut(EAST))
    evening.wait(500)
    evening.do(SitIn(EAST))
    evening.wait(600)
    evening.do(SitOut(EAST))
    assert not evening.of(Left)
    assert timing.due_at(evening.table) == evening.now + 600


def test_bots_do_not_play_an_open_table_by_themselves():
    evening = Evening(NORTH)
    evening.do(AddBot(NORTH, "easy"))
    evening.do(AddBot(NORTH, "easy"))
    evening.do(SitOut(NORTH))
    evening.next_round()
    assert (evening.status, evening.table.dealt) == ("waiting", 1)


def test_a_broke_bot_buys_in_again_at_an_open_table():
    evening = Evening(NORTH, private=True)
    evening.do(AddBot(NORTH, "easy"))
    evening.set_stacks(40, 0)
    evening.wait(0)
    assert [effect.amount for effect in evening.of(ToppedUp)] == [20]
