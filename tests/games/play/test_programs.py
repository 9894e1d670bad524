"""A token plays only at a seat that was taken with one."""

from games.play.commands.playing import ByProgram
from games.play.commands.seating import Sit
from games.play.seat import Participant

from .evening import EAST, NORTH, Evening

SIT = ByProgram(Sit(Participant("north", NORTH, program=True)), NORTH)


def test_a_program_takes_a_seat_and_plays_it():
    evening = Evening().after(SIT)
    evening.sit(EAST)
    evening.do(ByProgram(evening.move(NORTH, "throw"), NORTH))
    assert evening.moves == [("throw", "player")]


def test_a_seat_that_was_taken_in_person_is_played_in_person():
    evening = Evening(NORTH, EAST)
    assert evening.refusal(ByProgram(evening.move(NORTH, "throw"), NORTH)).code == "in_person"


def test_a_table_may_be_for_people_only():
    assert Evening(EAST, programs=False).refusal(SIT).code == "no_programs"
