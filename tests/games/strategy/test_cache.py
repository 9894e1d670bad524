import os
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from threading import Barrier, Event

import numpy as np
import pytest

from games.strategy import coach
from games.strategy.cache import NotWarm, cache, without_warming
from tests.games.rules.builders import played


def test_threads_that_miss_together_work_a_table_out_once():
    together, calls = Barrier(4), []
    table = cache(megabytes=1)(lambda size: calls.append(size) or np.ones(size))

    def ask(size):
        together.wait(timeout=10)
        return table(size).sum()

    with ThreadPoolExecutor(4) as threads:
        assert list(threads.map(ask, [21] * 4)) == [21] * 4
    assert calls == [21]


def test_working_out_one_table_holds_up_no_other():
    begun, answered = Event(), Event()

    @cache(megabytes=1)
    def table(key):
        if key == "slow":
            begun.set()
            return np.array(answered.wait(timeout=10))
        return np.ones(1)

    with ThreadPoolExecutor(1) as thread:
        slow = thread.submit(table, "slow")
        begun.wait(timeout=10)
        table("quick")
        answered.set()
        assert slow.result()


def test_the_table_used_longest_ago_makes_room_when_the_bytes_run_out():
    calls = []
    table = cache(megabytes=1)(lambda key: calls.append(key) or np.zeros(400_000, np.uint8))
    for key in "abacab":
        table(key)
    assert calls == list("abcb")


def test_without_warming_only_a_slow_table_that_is_missing_is_refused():
    slow, quick = cache(megabytes=1, slow=True)(np.ones), cache(megabytes=1)(np.ones)
    slow(1)
    with without_warming():
        assert slow(1) == quick(1) == 1
        with pytest.raises(NotWarm):
            slow(2)
    assert len(slow(2)) == 2


@pytest.mark.parametrize(
    ("given", "alike"),
    [
        ({}, {"min_bet": 7, "max_bet": 99, "raises": 3}),
        ({"wild": "A"}, {"faces": "pips", "wild": "6"}),
        ({"throws": 2}, {"throws": 2, "kept_dice": "free"}),
    ],
)
def test_rules_that_differ_in_nothing_that_bears_on_the_dice_share_their_tables(given, alike):
    first = coach.chances(played([9, 9], **given))
    with without_warming():
        assert coach.chances(played([70, 500], **alike)) == first


@pytest.mark.skipif(sys.platform != "linux", reason="Counts threads in /proc.")
def test_the_solver_starts_no_threads():
    code = "import os, games.strategy.coach; print(len(os.listdir('/proc/self/task')))"
    environment = {name: value for name, value in os.environ.items() if "THREADS" not in name}
    assert subprocess.check_output([sys.executable, "-c", code], env=environment) == b"1\n"
