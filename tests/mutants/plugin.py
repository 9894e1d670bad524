"""The pytest plugin of `make mutants`: it runs the chosen tests against each mutant in turn.

`mutmut run` starts pytest for every mutant, which takes far longer than these tests do, and it
leaves out constants and decorated functions.
"""

import signal
import sys
from collections import Counter, defaultdict
from functools import cache
from pathlib import Path
from time import process_time

import pytest
from _pytest.runner import runtestprotocol
from mutmut.configuration import config as mutmut_config

from tests.mutants.planting import InConstant, modules_under_test, mutants_of

MIN_SCORE = 0.95
MAX_CPU_SECONDS = 2  # For one test, as a mutant may loop for ever. A busy machine adds none.

callers = defaultdict(set)  # The tests that run each code object.


def pytest_addoption(parser):
    parser.addoption("--mutate", action="append", type=Path, help="only this file or folder")


def pytest_runtestloop(session):
    say = session.config.get_terminal_writer().line
    signal.signal(signal.SIGVTALRM, lambda *_: pytest.fail("It has not finished."))
    tests = sorted(session.items, key=survey)
    killed, tried, untried = Counter(), Counter(), 0
    for source in session.config.option.mutate or mutmut_config().source_paths:
        for path in sorted(source.rglob("*.py")) if source.is_dir() else [source]:
            for mutant in mutants_of(path):
                if not mutant:
                    untried += 1
                    continue
                tried[source] += 1
                if is_killed(mutant, tests):
                    killed[source] += 1
                else:
                    say(f"Survived: {mutant}")
    for test in tests:  # Had a mutant left anything broken, later ones would have died of it.
        must_pass(test)
    for source in tried:
        say(f"{source}: {killed[source]} of {tried[source]}")
    say(f"Not tried: {untried} in class bodies, type aliases and private values.")
    score = killed.total() / tried.total()
    verdict = f"Killed {killed.total()} of {tried.total()} mutants: {score:.1%}."
    pytest.exit(verdict, returncode=int(score < MIN_SCORE))


def survey(test):
    """Notes what it calls, and gives the time that it takes."""
    start = process_time()
    sys.setprofile(lambda frame, *_: callers[frame.f_code].add(test))
    must_pass(test)
    sys.setprofile(None)
    return process_time() - start


def is_killed(mutant, tests):
    """A test that kills one goes to the front, as it is likely to kill the next."""
    able = set(tests) if isinstance(mutant, InConstant) else callers[mutant.function.__code__]
    with mutant.planted():
        killer = next((test for test in tests if test in able and not passes(test)), None)
    if killer:
        tests.remove(killer)
        tests.insert(0, killer)
    return bool(killer)


def must_pass(test):
    if not passes(test):
        pytest.exit(f"{test.nodeid} fails with no mutant.", returncode=1)


def passes(test):
    for function in cached_functions():  # Else a cache would answer for the mutant.
        function.cache_clear()
    # With the session as what comes next, Postgres stays up.
    return all(report.passed for report in runtestprotocol(test, log=False, nextitem=test.session))


@pytest.hookimpl(wrapper=True)
def pytest_runtest_call():
    signal.setitimer(signal.ITIMER_VIRTUAL, 0 if sys.getprofile() else MAX_CPU_SECONDS)
    try:
        return (yield)
    finally:
        signal.setitimer(signal.ITIMER_VIRTUAL, 0)


@cache
def cached_functions():
    values = (each for module in modules_under_test() for each in vars(module).values())
    return {each for each in values if hasattr(each, "cache_clear")}
