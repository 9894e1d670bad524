from games.play.commands.seating import Sit
from games.play.commands.site import Tick
from games.play.step import step, step_all
from tests.refusals import refusal

from .evening import EAST, NORTH, Evening, person

FIRST, SECOND = "a" * 64, "b" * 64


def all_of(table, *commands):
    return step_all(table, commands, 2000, iter([FIRST, SECOND]).__next__)


def test_a_change_takes_the_next_version_and_its_time_and_hands_over_its_effects():
    before = Evening().table
    after, effects = step(before, Sit(person(NORTH)), 2000, FIRST)
    assert (after.version, after.touched) == (before.version + 1, 2000)
    assert (len(effects), after.effects) == (1, ())


def test_a_command_that_changes_nothing_gives_the_same_table():
    table = Evening(NORTH).table
    assert all_of(table, Tick()) == (table, table, ())


def test_commands_that_come_together_are_one_change_with_all_of_their_effects_in_order():
    table = Evening().table
    before, after, effects = all_of(table, Sit(person(NORTH)), Sit(person(EAST)))
    assert before is table
    assert [sat.seat.who.user for sat in effects] == [NORTH, EAST]
    assert (after.deal.started, after.secret) == (2000, SECOND)


def test_one_refusal_refuses_them_all():
    sit = Sit(person(NORTH))
    assert refusal(all_of, Evening().table, sit, sit).code == "already_seated"
