import pytest

from accounts.models import SiteSettings
from games.actions.change import change
from games.actions.chips import grant
from games.actions.play_now import find_table
from games.play.commands.hosting import Remove
from games.play.commands.seating import Leave, SitOut
from games.store.loading import load
from tests.builders import balance, finish_round, make_table, sit

pytestmark = pytest.mark.usefixtures("audited")


def test_a_lone_visitor_gets_a_table_with_bots(north):
    seats = load(find_table(north).code).seats
    assert [seat.who.level for seat in seats] == ["easy", "steady"]


def test_its_hints_end_when_a_second_person_sits(north, east):
    table = find_table(north)
    sit(table, north)
    assert load(table.code).terms.hints
    sit(find_table(east), east)
    assert not load(table.code).terms.hints


def test_a_table_with_people_comes_first(north, east):
    table = make_table(north)
    sit(table, north)
    assert find_table(east) == table
    assert find_table(north) == table


@pytest.mark.parametrize(
    "terms", [{"private": True}, {"rounds": 4}, {"buy_in": 900}, {"hints": True}]
)
def test_nobody_is_seated_unasked_on_unusual_terms(north, east, terms):
    table = make_table(north, **terms)
    sit(table, north)
    assert find_table(east) != table


def test_nobody_is_sent_to_a_player_who_is_sitting_out(north, east):
    table = make_table(north)
    sit(table, north)
    change(table.code, SitOut(north.id))
    assert find_table(east) != table


def test_a_user_goes_back_to_a_table_left_to_its_bots(north):
    table = find_table(north)
    sit(table, north)
    change(table.code, Leave(north.id))
    assert find_table(north) == table


def test_nobody_goes_back_to_a_table_of_theirs_that_they_were_removed_from(north, east):
    table = find_table(north)
    sit(table, north, east)
    change(table.code, Leave(north.id))
    finish_round(table)
    sit(table, north)
    change(table.code, Remove(east.id, load(table.code).seat_of(north.id).number))
    change(table.code, Leave(east.id))
    assert finish_round(table).host is None
    assert find_table(north) != table


def test_a_broke_user_gets_the_refill_and_then_a_table(north):
    grant(north, -1000, "", north)
    north.wallet.refresh_from_db()
    assert find_table(north).table_state.terms.buy_in == 100
    assert balance(north) == 1000


def test_with_no_refill_the_buy_in_is_what_the_user_has(north):
    SiteSettings.objects.create(daily_refill=0)
    grant(north, -960, "", north)
    north.wallet.refresh_from_db()
    assert find_table(north).table_state.terms.buy_in == 40
