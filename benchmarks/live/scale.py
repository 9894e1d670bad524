"""Five Aces at a human pace, with a crowd watching, in two processes, and beside heavy work."""

import sys
from argparse import ArgumentParser
from collections import defaultdict
from typing import TYPE_CHECKING

from benchmarks.live.command import positive, throwaway_site
from benchmarks.live.figures import print_table

if TYPE_CHECKING:
    from benchmarks.live.contestants import Load

PACE = 2  # Seconds between the moves at a table.
WATCHED_PACE = 0.1  # One table at a human pace would make too few moves for a p99.
BESIDE_BASELINE = ["50-tables", "500-tables", "one-worker", "two-workers", "nginx", "lobbies"]
BESIDE_WORK = ["spectators", "bots", "export", "reviews", "logins", "tournament"]
BESIDE_GREED = ["downloads", "hints", "analysis", "api", "reconnecting"]
SCENARIOS = [*BESIDE_BASELINE, *BESIDE_WORK, *BESIDE_GREED]


def loads(crowd: int) -> dict[str, "Load"]:
    from benchmarks.live import disturbances, greed, tournament  # These need Django set up.
    from benchmarks.live.contestants import Load

    return {
        "50-tables": Load(pace=PACE),
        "500-tables": Load(tables=crowd, pace=PACE),
        "one-worker": Load(),
        "two-workers": Load(workers=2),
        "nginx": Load(pace=PACE, behind_nginx=True, disturbance=disturbances.Reloads),
        "lobbies": Load(pace=PACE, disturbance=disturbances.Lobbies),
        "spectators": Load(tables=1, pace=WATCHED_PACE, spectators=200),
        "bots": Load(pace=PACE, disturbance=disturbances.SharpBots),
        "export": Load(pace=PACE, disturbance=disturbances.Export),
        "reviews": Load(pace=PACE, disturbance=disturbances.OldReviews),
        "logins": Load(pace=PACE, disturbance=disturbances.Logins),
        "tournament": Load(pace=PACE, disturbance=tournament.Seating),
        "downloads": Load(pace=PACE, disturbance=greed.Downloads),
        "hints": Load(pace=PACE, disturbance=greed.Hints),
        "analysis": Load(pace=PACE, disturbance=greed.Analysis),
        "api": Load(pace=PACE, disturbance=greed.Api),
        "reconnecting": Load(pace=PACE, disturbance=greed.Reconnecting),
    }


def main() -> None:
    parser = ArgumentParser(description=__doc__)
    parser.add_argument("--only", nargs="+", choices=SCENARIOS, default=SCENARIOS)
    parser.add_argument("--seconds", type=positive, default=15, help="of measuring in each")
    parser.add_argument("--runs", type=positive, default=1)
    parser.add_argument("--tables", type=positive, default=500, help="in place of the 500")
    parser.add_argument("--no-baseline", dest="baseline", action="store_false")
    given = parser.parse_args()
    runs = defaultdict(list)
    with throwaway_site():
        from benchmarks.live import contestants, sites

        ours = [sites.this_checkout()]
        both = [*ours, sites.released()] if given.baseline else ours
        try:
            for name in given.only * given.runs:
                for site in both if name in BESIDE_BASELINE else ours:
                    print(title := f"{name}, {site.title}", file=sys.stderr)
                    load = loads(given.tables)[name]
                    figures = contestants.ours(site, load, given.seconds)
                    runs[title].append(figures)
        finally:
            if runs:  # One scenario's failure does not spoil those before it.
                print_table(runs)


if __name__ == "__main__":
    main()
