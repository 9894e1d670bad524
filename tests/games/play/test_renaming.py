from msgspec.structs import replace

from games.play.commands.seating import Reserve, Sit
from games.play.commands.site import Rename
from games.play.seat import Participant
from games.play.state_format import write_state

from .evening import EAST, NORTH, SOUTH, Evening, person


def test_a_rename_leaves_the_old_name_nowhere():
    evening = Evening(NORTH, EAST)
    evening.do(Rename(Participant("deleted-1", NORTH), "deleted-1's table"))
    assert "north" not in write_state(evening.table)
    assert evening.table.terms.name == "deleted-1's table"


def test_a_rename_changes_nothing_but_that_name():
    def table_with(name):
        evening = Evening().after(Rename(Participant(name, NORTH)))
        return evening.after(Sit(Participant(name, NORTH)), Sit(person(EAST)))

    renamed = table_with("before").after(Rename(Participant("after", NORTH))).table
    assert renamed == replace(table_with("after").table, version=renamed.version)
    assert [who.name for who in renamed.deal.players] == ["after", "east"]
    assert (renamed.host.name, renamed.terms.name) == ("after", "north's table")


def test_a_kept_seat_follows_its_holders_name():
    evening = Evening(NORTH).after(Reserve(person(EAST), 60), Reserve(person(SOUTH), 60))
    evening.do(Rename(Participant("orient", EAST)))
    assert evening.waiting == ("kept_seats", ["orient", "south"])


def test_a_renamed_guest_may_be_a_guest_no_more_but_a_program_stays_a_program():
    evening = Evening().after(Sit(Participant("visitor", EAST, guest=True, program=True)))
    evening.do(Rename(person(EAST)))
    assert evening.table.seat_of(EAST).who == Participant("east", EAST, program=True)
