"""Five Aces at a human pace, with a crowd watching, with two workers, and beside heavy work."""

import sys
from argparse import ArgumentParser
from collections import defaultdict
from collections.abc import Callable

from benchmarks.live.command import positive, throwaway_site
from benchmarks.live.figures import Figures, print_table

PACE = 2  # Seconds between the moves at a table.
WATCHED_PACE = 0.1  # One table at a human pace would make too few moves for a p99.
TITLES = {
    "50-tables": "50 tables",
    "500-tables": "500 tables",
    "spectators": "200 spectators",
    "one-worker": "Flat out, one worker",
    "two-workers": "Flat out, two workers",
    "bots": "Beside bots",
    "export": "Beside an export",
    "logins": "Beside logins",
}


def scenarios(seconds: int) -> dict[str, Callable[[], Figures]]:
    from benchmarks.live.contestants import ours  # These need Django set up.
    from benchmarks.live.disturbances import export, logins, sharp_bots

    return {
        "50-tables": lambda: ours(seconds, pace=PACE),
        "500-tables": lambda: ours(seconds, tables=500, pace=PACE),
        "spectators": lambda: ours(seconds, tables=1, pace=WATCHED_PACE, spectators=200),
        "one-worker": lambda: ours(seconds),
        "two-workers": lambda: ours(seconds, workers=2),
        "bots": lambda: ours(seconds, pace=PACE, disturbance=sharp_bots),
        "export": lambda: ours(seconds, pace=PACE, disturbance=export, audit=False),
        "logins": lambda: ours(seconds, pace=PACE, disturbance=logins),
    }


def main() -> None:
    parser = ArgumentParser(description=__doc__)
    parser.add_argument("--only", nargs="+", choices=TITLES, default=list(TITLES))
    parser.add_argument("--seconds", type=positive, default=15, help="of measuring in each")
    parser.add_argument("--runs", type=positive, default=1)
    given = parser.parse_args()
    runs = defaultdict(list)
    with throwaway_site():
        try:
            for name in given.only * given.runs:
                print(f"{TITLES[name]}.", file=sys.stderr)
                figures = scenarios(given.seconds)[name]()
                runs[TITLES[name]].append(figures)
        finally:
            if runs:  # One scenario's failure does not spoil those before it.
                print_table(runs)


if __name__ == "__main__":
    main()
