"""Two servers, every style of game and one fault after another. `make faults` is the long run."""

import subprocess
import time
from collections import Counter, defaultdict
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from random import Random
from statistics import median
from threading import Event

from accounts import ledger
from accounts.models import Transfer
from games.actions.change import change
from games.models import Round
from games.play.commands.hosting import AddBot
from games.play.commands.site import Close
from tests.builders import make_table, make_user
from tests.faults.evidence import Evidence
from tests.faults.kinds import KINDS, Site, plan
from tests.faults.tab import Tab
from tests.server import FIVEACES, Server, child_environment, wait_until

VARIANTS = ["poker-dice", "poker-dice-betting", "klondike", "klondike-pot"]
CARRY_ON_SECONDS = 10


def test_no_fault_loses_a_move_or_a_chip_or_stalls_a_table(
    live_db, postgres_server, redis_server, pytestconfig, tmp_path
):
    count = pytestconfig.getoption("faults", None) or len(KINDS)
    random = Random(pytestconfig.getoption("seed", None) or 1)
    waits = defaultdict(list)
    with Server() as first, Server() as second:
        tabs = lay_tables([first.url, second.url], random)
        tables = {tab.code: tab.evidence for tab in tabs}
        site = Site([first, second], postgres_server, redis_server, list(tables), random)
        with playing(tabs):
            seconds_to_carry_on(tables)
            for number, fault in enumerate(plan(count, random), 1):
                print(f"{number:3} {fault.__name__:20}", end="", flush=True)
                fault(site)
                waits[fault.__name__].append(seconds_to_carry_on(tables))
                print(f"carried on in {waits[fault.__name__][-1]:.1f} s")
        for code in tables:
            change(code, Close(None, "The run is over."))  # Its round in play is stored too.

    print(summary(waits, tables))
    found = [fault for code, seen in tables.items() for fault in seen.faults(history(code))]
    assert not found, "\n".join(found)
    audit = subprocess.run([*FIVEACES, "audit"], env=child_environment({}), cwd=tmp_path)
    assert audit.returncode == 0
    assert max(map(max, waits.values())) <= CARRY_ON_SECONDS
    for server in first, second:
        assert "Traceback" not in server.output, server.output


def lay_tables(urls, random):
    """At each, the host has a tab on both servers, one guest stays, and one comes and goes."""
    tabs = []
    for variant, with_bot in [*((each, False) for each in VARIANTS), ("poker-dice-betting", True)]:
        host, stayer, roamer = rich_user(), rich_user(), rich_user()
        table, evidence = make_table(host, variant, seconds=5), Evidence()
        if with_bot:  # Only the clock can keep this table going.
            change(table.code, AddBot(host.id, "easy"))
        for number, user in enumerate([host, host, stayer, roamer]):
            own = urls[::-1] if number % 2 else urls
            choices = Random(random.random())
            tabs.append(Tab(user, table.code, own, evidence, choices, roams=user is roamer))
    return tabs


def rich_user():
    user = make_user()
    ledger.transfer(ledger.HOUSE, user.wallet.id, 1_000_000, Transfer.Reason.GRANTED)
    return user


@contextmanager
def playing(tabs):
    stop = Event()
    with ThreadPoolExecutor(len(tabs)) as threads:
        running = [threads.submit(tab.play, stop) for tab in tabs]
        try:
            yield
        finally:
            stop.set()
            for each in running:
                each.result()


def seconds_to_carry_on(tables):
    """Until a client at every table has seen a move that was made from now on."""
    back = time.time()
    wait_until(lambda: all(seen.last_move_at > back for seen in tables.values()))
    return time.time() - back


def history(code):
    return dict(Round.objects.filter(table__code=code).values_list("number", "record__moves"))


def summary(waits, tables):
    lines = [
        f"{kind:20}{len(each):3} times, median {median(each):.1f} s, longest {max(each):.1f} s"
        for kind, each in sorted(waits.items())
    ]
    moves = sum(len(seen.seen) for seen in tables.values())
    refusals = sum((seen.refusals for seen in tables.values()), Counter())
    lines.append(f"{moves} moves seen in {Round.objects.count()} rounds. Refused: {dict(refusals)}")
    return "\n".join(lines)
