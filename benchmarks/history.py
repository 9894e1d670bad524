"""How fast the pages answer with a million rounds stored, and with a tenth of that.

Run it with `python -m benchmarks.history [ROUNDS ...]`. It makes a site of its own in a temporary
folder, which needs about 5 GB for a million rounds, and removes it afterwards.
"""

import argparse
import os
import socket
import subprocess
import sys
import time
from collections import defaultdict
from collections.abc import Iterator
from contextlib import closing, contextmanager
from http.client import HTTPConnection
from pathlib import Path
from statistics import median
from tempfile import TemporaryDirectory

import django
from django.core.management import call_command
from django.db import connection

from launcher import environment, signals
from launcher.folder import DataFolder
from launcher.postgres import Postgres
from launcher.redis import Redis

WARM_UPS = 2
REQUESTS = 15


@contextmanager
def own_site() -> Iterator[Path]:
    with TemporaryDirectory(prefix="fiveaces-bench-") as temporary:
        folder = DataFolder(Path(temporary).resolve())
        folder.create()
        postgres, redis = Postgres(folder), Redis(folder)
        for name in environment.SETTINGS.split():
            os.environ.pop(name, None)
        os.environ.update(
            DJANGO_SETTINGS_MODULE="config.settings",
            FIVEACES_DATA=str(folder.path),
            DATABASE_URL=postgres.url,
            REDIS_URL=redis.url,
            SECRET_KEY=folder.secret_key(),
        )
        with postgres.running(), redis.running():
            django.setup()
            try:
                call_command("migrate", verbosity=0)
                yield folder.path
            finally:
                connection.close()
                connection.close_pool()  # type: ignore[attr-defined]


@contextmanager
def serving(folder: Path) -> Iterator[int]:
    with socket.create_server(("127.0.0.1", 0)) as listener:
        port = listener.getsockname()[1]
    command = [str(Path(sys.executable).with_name("fiveaces")), "serve", "--port", str(port)]
    # In the empty folder, so that it reads nobody's `.env`.
    with subprocess.Popen(command, cwd=folder, stdout=subprocess.PIPE, text=True) as server:
        try:
            if not any("Five Aces is at" in line for line in server.stdout or ()):
                sys.exit("The server did not start.")
            yield port
        finally:
            server.terminate()


def fetch(port: int, path: str, session: str) -> tuple[int, float]:
    """The status, and the milliseconds until the last byte."""
    with closing(HTTPConnection("127.0.0.1", port, timeout=120)) as client:
        began = time.perf_counter()
        client.request("GET", path, headers={"Cookie": f"sessionid={session}"})
        response = client.getresponse()
        while response.read(2**16):
            pass
        return response.status, 1000 * (time.perf_counter() - began)


def measure(folder: Path, rounds: int) -> Iterator[tuple[str, str]]:
    from benchmarks.history_pages import pages, session  # These need Django set up.
    from benchmarks.history_rows import fill

    print(f"Filling a database with {rounds:,} rounds.", file=sys.stderr)
    call_command("flush", interactive=False, verbosity=0)
    fill(rounds)
    with serving(folder) as port:
        asked = list(pages())
        # Every page in turn, and round again, so that a busy moment falls on all of them alike.
        laps = [[fetch(port, p.path, p.session) for p in asked] for _ in range(WARM_UPS + REQUESTS)]
        for page, *answers in zip(asked, *laps[WARM_UPS:], strict=True):
            statuses, times = zip(*answers, strict=True)
            worst = max(statuses)
            yield page.title, f"{median(times):.0f} ms" if worst == 200 else f"HTTP {worst}"
        yield "Load average over the last minute", f"{os.getloadavg()[0]:.1f}"
        for path in "/history.jsonl", "/history.csv":
            status, took = fetch(port, path, session("north"))
            yield (
                f"All of {path}, once",
                f"{took / 1000:.1f} s" if status == 200 else f"HTTP {status}",
            )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("rounds", type=int, nargs="*", default=[100_000, 1_000_000])
    sizes = parser.parse_args().rounds
    if min(sizes) < 5000:
        parser.error("Give at least 5000 rounds.")
    signals.exit_cleanly_when_told()
    rows = defaultdict(list)
    with own_site() as folder:
        for rounds in sizes:
            for title, figure in measure(folder, rounds):
                rows[title].append(figure)
    print("| page |", " | ".join(f"{rounds:,} rounds" for rounds in sizes), "|")
    print("|---" * (len(sizes) + 1) + "|")
    for title, figures in rows.items():
        print(f"| {title} | {' | '.join(figures)} |")


if __name__ == "__main__":
    main()
