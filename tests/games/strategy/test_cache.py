import os
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from threading import Barrier, Event

import pytest

from games.strategy import coach, in_order
from games.strategy.cache import Cache
from tests.games.rules.builders import played


def test_threads_that_miss_together_work_a_table_out_once():
    together, calls = Barrier(4), []
    cache = Cache(lambda key: calls.append(key) or key * 2, most=2)

    def ask(key):
        together.wait(timeout=10)
        return cache(key)

    with ThreadPoolExecutor(4) as threads:
        assert list(threads.map(ask, [21] * 4)) == [42] * 4
    assert calls == [21]


def test_a_hit_does_not_wait_for_a_miss():
    begun, answered = Event(), Event()

    def compute(key):
        if key == "slow":
            begun.set()
            return answered.wait(timeout=10)
        return key

    cache = Cache(compute, most=2)
    cache("quick")
    with ThreadPoolExecutor(1) as thread:
        slow = thread.submit(cache, "slow")
        begun.wait(timeout=10)
        cache("quick")
        answered.set()
        assert slow.result()


def test_the_oldest_table_makes_room():
    calls = []
    cache = Cache(lambda key: calls.append(key) or key, most=2)
    assert [cache(key) for key in "abacba"] == list("abacba")
    assert calls == list("abca")


def test_other_stakes_need_no_new_tables(monkeypatch):
    first = coach.chances(played([9, 9]))
    monkeypatch.setattr(in_order, "_challenge", None)
    assert coach.chances(played([70, 500], min_bet=7, max_bet=99, raises=3)) == first


@pytest.mark.skipif(sys.platform != "linux", reason="Counts threads in /proc.")
def test_the_solver_starts_no_threads():
    code = "import os, games.strategy.coach; print(len(os.listdir('/proc/self/task')))"
    environment = {name: value for name, value in os.environ.items() if "THREADS" not in name}
    assert subprocess.check_output([sys.executable, "-c", code], env=environment) == b"1\n"
