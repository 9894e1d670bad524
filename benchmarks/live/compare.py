"""Five Aces against 1.0.0 and boardgame.io: 50 tables of 4, playing flat out."""

import sys
from argparse import ArgumentParser, Namespace
from collections import defaultdict
from collections.abc import Callable
from functools import cache
from statistics import median

from benchmarks.live.command import positive, throwaway_site
from benchmarks.live.figures import Figures, print_table

TITLES = {
    "ours": "Five Aces",
    "baseline": "Five Aces 1.0.0",
    "postgres": "boardgame.io on Postgres",
    "memory": "boardgame.io in memory",
}
PEER_ROUNDS = 3


def parse_arguments() -> Namespace:
    parser = ArgumentParser(description=__doc__)
    parser.add_argument("--only", nargs="+", choices=TITLES, default=list(TITLES))
    parser.add_argument("--runs", type=positive, default=5)
    parser.add_argument("--seconds", type=positive, default=8, help="of measuring in each run")
    parser.add_argument(
        "--peer-rounds", type=positive, default=PEER_ROUNDS, help="in a match on Postgres"
    )
    return parser.parse_args()


def compare(given: Namespace) -> dict[str, list[Figures]]:
    from benchmarks.live import contestants, sites  # These need Django set up.

    released = cache(sites.released)
    measures: dict[str, Callable[[], Figures]] = {
        "ours": lambda: contestants.ours(sites.this_checkout(), contestants.Load(), given.seconds),
        "baseline": lambda: contestants.ours(released(), contestants.Load(), given.seconds),
        "postgres": lambda: contestants.peer(given.seconds, given.peer_rounds, on_postgres=True),
        # In memory a long log costs nothing, so one match lasts the whole run.
        "memory": lambda: contestants.peer(given.seconds, sys.maxsize, on_postgres=False),
    }
    runs = defaultdict(list)
    for number in range(1, given.runs + 1):
        for name in given.only:
            print(f"Run {number} of {given.runs}: {TITLES[name]}.", file=sys.stderr)
            runs[name].append(measures[name]())
    return runs


def main() -> None:
    given = parse_arguments()
    with throwaway_site():
        runs = compare(given)
    # Flat out, memory shows when garbage was last collected rather than what a socket takes.
    print_table({TITLES[name]: each for name, each in runs.items()}, leave_out="memory")
    print("Only throws and stands are moves. Our `ready` and the peer's new match are overhead.")
    rates = {name: median(run.rate for run in each) for name, each in runs.items()}
    if {"ours", "baseline"} <= rates.keys():
        print(f"{rates['ours'] / rates['baseline']:.2f} times 1.0.0.")
    if "postgres" in rates:
        print(f"On Postgres, the peer starts a fresh match every {given.peer_rounds} rounds.")
        if "ours" in rates:
            print(f"ratio {rates['ours'] / rates['postgres']:.2f}")


if __name__ == "__main__":
    main()
