import pytest
from django.db import connection
from django.test.utils import CaptureQueriesContext
from pytest_django.asserts import assertContains, assertNotContains

from games.actions.change import change
from games.lobby import lists
from games.play.commands.hosting import AddBot, End
from games.play.commands.seating import Leave
from tests.builders import make_table, make_user, sit, started_table

pytestmark = pytest.mark.django_db


def listed(client, section):
    return [listing.code for listing in client.get("/").context[section]]


def test_a_visitor_learns_what_this_is_and_can_watch(client, south):
    table = started_table(south, make_user("east"), rules={"min_bet": 5}, hints=True)
    page = client.get("/")
    for text in "Poker Dice and Klondike, live", "Play now", table.get_absolute_url():
        assertContains(page, text)
    for text in "south, east", "Stake 5", "Buy-in 100", "2 seats free", "Playing", "Live hints":
        assertContains(page, text)


def test_only_live_public_tables_with_people_are_listed(client, north, south):
    waiting, private, bots, finished = (
        make_table(south, private=number == 1) for number in range(4)
    )
    for table in waiting, private, finished:
        sit(table, south)
    change(bots.code, AddBot(south.id, "easy"))
    change(finished.code, End(south.id))
    assert listed(client, "public") == [waiting.code]
    assertNotContains(client.get("/"), private.code)


def test_your_tables_are_those_that_you_sit_at_or_host(client, north, south):
    hosted = make_table(north, private=True)
    seated, left = make_table(south), make_table(north)
    sit(seated, north)
    sit(left, north)
    change(left.code, Leave(north.id))
    assert listed(client, "yours") == [seated.code, hosted.code]
    assert listed(client, "public") == []


def test_your_turn_is_marked_for_you_alone(client, north, south):
    started_table(north, south)
    assertContains(client.get("/"), "<title>Your turn · Lobby")
    assertContains(client.get("/"), "Your turn")
    client.force_login(south)
    assertNotContains(client.get("/"), "your-turn")


def test_a_match_that_has_begun_has_no_free_seat_and_comes_last(client, south):
    waiting = make_table(south)
    sit(waiting, south)
    match = started_table(south, make_user(), rounds=4)
    assert listed(client, "public") == [waiting.code, match.code]
    assertContains(client.get("/"), "No seat free", count=1)


def test_names_stay_text_and_the_secret_stays_out(client, south):
    table = make_table(south, name="<b>Friday</b>")
    sit(table, south)
    assertContains(client.get("/"), "&lt;b&gt;Friday")
    assertNotContains(client.get("/"), table.table_state.secret)


def test_lists_are_bounded_and_take_the_same_queries_however_long(
    client, north, south, monkeypatch, django_assert_num_queries
):
    monkeypatch.setattr(lists, "MAX_PUBLIC", 3)
    with CaptureQueriesContext(connection) as when_empty:
        client.get("/")
    for _ in range(4):
        make_table(north)
        sit(make_table(south), south)
    with django_assert_num_queries(len(when_empty)):
        page = client.get("/")
    assertContains(page, 'class="listing"', count=4 + 3)
