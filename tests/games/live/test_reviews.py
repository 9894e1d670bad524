import os
import signal
from pathlib import Path

import pgtrigger
import pytest
from django.db.models import Sum
from django.db.models.functions import Now

from games.models import PendingReview, ReviewDay, Round, RoundReview
from tests.builders import make_user, play_rounds, started_table
from tests.games.history.plays import beat
from tests.server import Server, wait_until

pytestmark = pytest.mark.usefixtures("live_db")


def reviewer_of(server):
    pid = server.process.pid
    return int(Path(f"/proc/{pid}/task/{pid}/children").read_text())


def has_ended(pid):
    try:
        return not Path(f"/proc/{pid}/cmdline").read_bytes()  # A zombie's is empty.
    except OSError:
        return True


def test_two_servers_review_each_round_once_past_a_broken_one_and_a_crash():
    north, south = make_user(), make_user()
    play_rounds(started_table(north, south, rounds=25, seats=2), 25)
    broken = beat(north, south).rounds.get()
    with pgtrigger.ignore("games.Round:unchanging"):
        Round.objects.filter(id=broken.id).update(record={"format": 0})
    others = PendingReview.objects.exclude(round=broken)

    with Server() as first:
        with Server() as second:
            wait_until(lambda: not others.exists())
            assert f"The round with id {broken.id} " in first.output + second.output
        beat(north, south)
        wait_until(lambda: not others.exists())

        # A reviewer that dies is replaced, and none outlives its server.
        os.kill(reviewer := reviewer_of(first), signal.SIGKILL)
        wait_until(lambda: has_ended(reviewer))
        beat(north, south)
        wait_until(lambda: others.update(due_at=Now()) == 0)
        reviewer = reviewer_of(first)
        first.process.kill()
        wait_until(lambda: has_ended(reviewer))

    assert RoundReview.objects.count() == 27
    assert ReviewDay.objects.filter(user=north).aggregate(all=Sum("rounds")) == {"all": 27}
    assert PendingReview.objects.get().attempts >= 1
