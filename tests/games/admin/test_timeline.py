from datetime import UTC, datetime

import pgtrigger
import pytest
import time_machine

from games.actions import chat
from games.actions.change import change
from games.models import Event, Round
from games.play.commands.site import Tick
from games.store import visits
from tests.builders import make_table, move, sit

from .pages import page_of


@pytest.fixture
def dispute(north, south):
    """South is cut off, and the clock folds for them."""
    with time_machine.travel(datetime(2030, 1, 1, 20, tzinfo=UTC), tick=False) as clock:
        table = make_table(north, "poker-dice-betting", seconds=30)
        for happen in [
            lambda: sit(table, north),
            lambda: chat.say(table.code, north, "Before"),
            lambda: visits.record([(table.code, north.id, Event.Kind.DISCONNECTED, None)]),
            lambda: sit(table, south),
            lambda: visits.record([(table.code, north.id, Event.Kind.CONNECTED, None)]),
            lambda: move(table, north, "open", amount=2),
            lambda: move(table, north, "throw"),
            lambda: move(table, south, "throw"),
            lambda: move(table, north, "bet", amount=3),
            lambda: move(table, south, "raise", amount=4),
            lambda: move(table, north, "call"),
            lambda: move(table, north, "throw", keep=(0,)),
            lambda: move(table, south, "stand"),
            lambda: visits.record([(table.code, south.id, Event.Kind.DISCONNECTED, None)]),
            lambda: move(table, north, "bet", amount=5),
            lambda: chat.say(table.code, north, "<i>Still there?</i>"),
            lambda: clock.shift(30),
            lambda: change(table.code, Tick()),
            lambda: visits.record([(table.code, south.id, Event.Kind.CONNECTED, None)]),
        ]:
            happen()
            clock.shift(1)
    return Round.objects.get()


def test_i_never_folded(moderator, dispute, django_assert_num_queries):
    with django_assert_num_queries(13):
        page = moderator.get(page_of(dispute))
    lines = [
        (line.at.second, line.who, line.what, line.made_by) for line in page.context["timeline"]
    ]
    assert lines == [
        (2, "north", "Disconnected", ""),
        (3, "", "The round began", ""),
        (4, "north", "Connected", ""),
        (5, "north", "Opened for 2", "The player"),
        (6, "north", "Threw", "The player"),
        (7, "south", "Threw", "The player"),
        (8, "north", "Bet 3", "The player"),
        (9, "south", "Raised by 4", "The player"),
        (10, "north", "Called 4", "The player"),
        (11, "north", "Threw", "The player"),
        (12, "south", "Stood", "The player"),
        (13, "south", "Disconnected", ""),
        (14, "north", "Bet 5", "The player"),
        (15, "north", "Said “<i>Still there?</i>”", ""),
        (47, "south", "Folded", "The clock"),
        (47, "", "The round ended", ""),
    ]
    assert "20:00:47.000" in page.text
    assert "<i>" not in page.text


def test_the_chat_takes_its_own_permission(moderator, dispute):
    permissions = moderator.user.groups.get().permissions
    permissions.remove(permissions.get(codename="view_message"))
    page = moderator.get(page_of(dispute)).text
    assert "The clock" in page
    assert "Still there?" not in page


def test_a_round_that_fails_its_proof_can_still_be_looked_into(moderator, dispute):
    dispute.record["proof"]["secret"] = "00" * 32
    with pgtrigger.ignore("games.Round:unchanging"):
        dispute.save()
    assert "Raised by 4" in moderator.get(page_of(dispute)).text
