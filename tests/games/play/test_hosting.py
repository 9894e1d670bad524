from contextlib import suppress

import pytest

from games.play.commands.hosting import (
    AddBot,
    End,
    Pause,
    Remove,
    Resume,
    SetClock,
    Start,
    TakeOver,
)
from games.play.commands.playing import Ready
from games.play.commands.seating import Leave, SitIn
from games.play.commands.site import Close, Expel, Rename
from games.play.effects import Left, RoundEnded, RoundVoided
from games.play.seat import Cause, Participant
from games.play.state_format import write_state
from games.rules.refusal import Refused

from .evening import EAST, NORTH, SOUTH, WEST, Evening


@pytest.mark.parametrize(
    "command",
    [
        Start(EAST),
        AddBot(EAST, "easy"),
        Remove(EAST, 0),
        SetClock(EAST, 10),
        Pause(EAST, 60),
        Resume(EAST),
        End(EAST),
    ],
)
def test_only_the_host_hosts(command):
    with pytest.raises(Refused, match="Only the host"):
        Evening(NORTH, EAST).do(command)


def test_when_the_host_leaves_another_person_becomes_host():
    evening = Evening(NORTH, private=True)
    evening.do(AddBot(NORTH, "easy"))
    evening.sit(EAST)
    evening.do(Leave(NORTH))
    assert evening.table.host.user == EAST
    evening.do(Leave(EAST))
    evening.sit(SOUTH)
    assert evening.table.host.user == SOUTH


@pytest.mark.parametrize("cause", [Cause.BANNED, Cause.DELETED])
def test_a_host_who_has_not_sat_and_is_expelled_hands_over_to_somebody_who_is_there(cause):
    evening = Evening(EAST, SOUTH, private=True)
    evening.connect_only(SOUTH)
    evening.do(Expel(NORTH, cause))
    assert evening.waiting == ("start", ["south"])
    evening.do(Start(SOUTH))
    assert evening.status == "playing"


def test_a_player_may_take_over_from_a_host_who_has_been_away_for_two_minutes():
    evening = Evening(EAST, SOUTH, seats=3, private=True)
    evening.connect_only(EAST, SOUTH)
    evening.wait(119)
    with pytest.raises(Refused, match="away for two minutes"):
        evening.do(TakeOver(EAST))
    evening.wait(1)
    with pytest.raises(Refused, match="only watching"):
        evening.do(TakeOver(WEST))
    evening.do(TakeOver(EAST))
    assert (evening.view.table.host, evening.view.table.kept_for) == ("east", ["north"])


def test_nobody_takes_over_from_a_host_who_has_come_back():
    evening = Evening(NORTH, EAST, private=True)
    evening.connect_only(EAST)
    evening.wait(500)
    evening.connect_only(NORTH, EAST)
    with pytest.raises(Refused, match="away for two minutes"):
        evening.do(TakeOver(EAST))


def test_a_new_clock_begins_with_the_next_round():
    evening = Evening(NORTH, EAST)
    evening.do(SetClock(NORTH, 5))
    evening.wait(29)
    assert evening.moves == []
    evening.next_round()
    evening.wait(5)
    assert evening.moves == [("throw", "clock")]


def test_a_pause_begins_after_the_round_and_ends_by_itself():
    evening = Evening(NORTH, EAST)
    evening.do(Pause(NORTH, 600))
    evening.wait(20)
    evening.finish_round()
    with pytest.raises(Refused):
        evening.do(Ready(EAST, evening.table.turn))
    evening.wait(599)
    assert evening.table.dealt == 1
    evening.wait(1)
    assert evening.table.dealt == 2


def test_resuming_gives_a_breaks_warning():
    evening = Evening(NORTH, EAST)
    evening.finish_round()
    evening.do(Pause(NORTH, 600))
    evening.wait(100)
    evening.do(Resume(NORTH))
    assert evening.table.dealt == 1
    evening.wait(7)
    assert evening.table.dealt == 2


@pytest.mark.parametrize("paused_for", [0, 100, 599])
def test_resuming_and_pausing_in_turn_holds_a_game_for_ten_minutes_and_a_break(paused_for):
    evening = Evening(NORTH, EAST)
    evening.finish_round()
    began = evening.now
    while not evening.table.in_play and evening.now < began + 3600:
        with suppress(Refused):
            evening.do(Pause(NORTH, 600))
            evening.wait(min(paused_for, evening.view.due_in))
            evening.do(Resume(NORTH))
        evening.wait(1)
    assert evening.now - began <= 600 + 7


def test_a_pause_that_is_cut_short_leaves_the_rest_and_the_next_hour_has_ten_minutes_again():
    evening = Evening(NORTH, EAST, seconds=0)
    evening.finish_round()
    evening.do(Pause(NORTH, 600))
    evening.wait(100)
    evening.do(Resume(NORTH))
    evening.do(Pause(NORTH, 600))
    assert evening.view.due_in == 600 - 100 - 10
    evening.wait(490)
    with pytest.raises(Refused) as refusal:
        evening.do(Pause(NORTH, 600))
    assert refusal.value.code == "no_pause_left"
    evening.wait(3600 - 590)
    evening.do(Pause(NORTH, 600))
    assert evening.table.pause == 600


def test_a_removed_player_finishes_the_round_and_cannot_come_back():
    evening = Evening(NORTH, EAST)
    evening.do(Remove(NORTH, 1))
    with pytest.raises(Refused, match="removed you"):
        evening.do(SitIn(EAST))
    evening.finish_round()
    assert {by for _, by in evening.moves} == {"player"}
    with pytest.raises(Refused, match="removed you"):
        evening.sit(EAST)


def test_the_host_ends_the_game_only_after_the_round():
    evening = Evening(NORTH, EAST)
    evening.do(End(NORTH))
    assert evening.status == "playing"
    evening.finish_round()
    assert (evening.status, len(evening.of(Left))) == ("finished", 2)


def test_closing_voids_the_round_and_gives_back_the_stacks_from_before_it():
    evening = Evening(NORTH, EAST, style="betting")
    evening.play(NORTH, "open", amount=7)
    evening.do(Close(9, "Testing"))
    assert [effect.seat.stack for effect in evening.of(Left)] == [20, 20]
    assert (len(evening.of(RoundVoided)), evening.of(RoundEnded)) == (1, [])


def test_players_see_why_a_table_was_closed_between_rounds():
    evening = Evening(NORTH, EAST)
    evening.finish_round()
    evening.do(Close(9, "Its name is rude"))
    assert evening.view.table.close_reason == "Its name is rude"


def test_a_rename_leaves_the_old_name_nowhere():
    evening = Evening(NORTH, EAST)
    evening.do(Rename(Participant("deleted-1", NORTH), "deleted-1's table"))
    assert "north" not in write_state(evening.table)
