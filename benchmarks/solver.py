"""The solver's speed and memory, and the error where it is approximate.

Run it with `python -m benchmarks.solver`.
"""

import time
import tracemalloc
from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from itertools import islice, product
from math import sqrt
from random import Random
from statistics import fmean, median, quantiles, variance

from benchmarks.bots import STACK, always, play
from games.rules import flow
from games.rules.hands import hand
from games.rules.house_rules import Straights
from games.rules.moves import MoveKind
from games.rules.round import Phase, RoundState
from games.rules.validation import read_rules
from games.strategy import coach
from games.strategy.bots import Level
from games.strategy.review import review

TABLES = [("pot", 2), ("pot", 5), ("pot", 10), ("betting", 2), ("betting", 4), ("betting", 10)]
# Each has rules of its own, so that none finds another's tables.
WARMINGS: list[tuple[str, int, dict[str, object]]] = [
    ("pot", 2, {"straights": "none"}),
    ("pot", 5, {"straights": "above_full_house"}),
    ("pot", 10, {}),
    ("pot", 10, {"kept_dice": "free"}),
    ("pot", 10, {"wild": "A"}),
    ("pot", 10, {"leader_sets_throws": True}),
    ("pot", 10, {"leader_sets_throws": True, "wild": "9", "straights": "none"}),
    ("betting", 2, {"high_die": False}),
]
ROUNDS = 20
# The players, how many positions, and how often each is played out.
SIMULATIONS = [(3, 20, 200), (5, 12, 150)]


def begin(style: str, players: int, **given: object) -> RoundState:
    rules = read_rules({"game": "poker_dice", "style": style, **given})
    return flow.begin(rules, [STACK] * players)


def nobody_folding(
    round: RoundState, random: Random, level: Level = Level.SHARP
) -> Iterator[RoundState]:
    return play(round, [always(MoveKind.CHECK, throws=level)] * len(round.players), random)


def timed(call: Callable[[], object]) -> tuple[float, float]:
    """Milliseconds by the clock, and of CPU."""
    wall, cpu = time.perf_counter(), time.process_time()
    call()
    return 1000 * (time.perf_counter() - wall), 1000 * (time.process_time() - cpu)


def warming() -> None:
    print("Warming a new set of rules: ms by the clock, of CPU, and the longest that others wait")
    for style, players, given in WARMINGS:
        start = begin(style, players, **given)
        with ThreadPoolExecutor(1) as worker:
            warmed, naps = worker.submit(timed, partial(coach.chances, start)), [0.0]
            while not warmed.done():  # As an event loop would be woken.
                naps.append(timed(partial(time.sleep, 0.001))[0] - 1)
        figures = *warmed.result(), max(naps)
        print(f"{style:8}{players:3} players", *(f"{figure:7.0f}" for figure in figures), given)


def answering() -> None:
    print("Once warm, in ms: an answer's median, 99th centile and median CPU; a review's median")
    for style, players in TABLES:
        list(nobody_folding(begin(style, players), Random(-1)))
        answers, reviews = [], []
        for seed in range(2 * ROUNDS):
            # Played without the solver, and timed only once, so that no answer is remembered.
            rounds = list(nobody_folding(begin(style, players), Random(seed), Level.STEADY))
            if seed < ROUNDS:
                answers += [timed(partial(coach.chances, round)) for round in rounds]
            else:
                reviews.append(timed(partial(review, rounds[-1]))[0])
        wall, cpu = zip(*answers, strict=True)
        figures = median(wall), quantiles(wall, n=100)[-1], median(cpu), median(reviews)
        print(f"{style:8}{players:3} players", *(f"{figure:7.1f}" for figure in figures))


def memory() -> None:
    """Play enough sets of rules to fill the large caches."""
    tracemalloc.start()
    sets = list(product((True, False), (True, False), Straights))
    for kickers, high_die, straights in sets:
        given = {"kickers": kickers, "high_die": high_die, "straights": straights, "ties": "split"}
        pot = begin("pot", 10, leader_sets_throws=True, **given)
        coach.chances(pot)
        coach.chances(begin("betting", 2, **given))
        list(nobody_folding(begin("betting", 10, **given), Random(0)))
        for dice in islice(product(pot.rules.face_order, repeat=5), 3000):
            hand("".join(dice), pot.rules)
    held, peak = (size / 1e6 for size in tracemalloc.get_traced_memory())
    tracemalloc.stop()
    print(f"After {len(sets)} more rankings: {held:.0f} MB held, {peak:.0f} MB at the peak")


def error(players: int, positions: int, playouts: int) -> None:
    """Play on from the first betting round to the second, where the chances are exact."""
    random, squares, noises = Random(0), [], []
    for _ in range(positions):
        dealt = nobody_folding(begin("betting", players), random)
        start = next(round for round in dealt if round.phase is Phase.BETS)
        exact = []
        for _ in range(playouts):
            later = (r for r in nobody_folding(start, random) if r.phases.count(Phase.THROWS) == 1)
            exact.append(coach.chances(next(later)).players)
        for player, stated in enumerate(coach.chances(start).players):
            found = [chances[player] for chances in exact]
            squares.append((stated - fmean(found)) ** 2)
            noises.append(variance(found) / playouts)
    gap, noise, worst = (100 * sqrt(x) for x in (fmean(squares), fmean(noises), max(squares)))
    print(f"{players} players: {gap:.1f} RMS, {worst:.1f} at worst; noise alone gives {noise:.1f}")


def main() -> None:
    wall, cpu = time.perf_counter(), time.process_time()
    warming()
    answering()
    memory()
    print("Approximate chances against simulation, in percentage points")
    for simulation in SIMULATIONS:
        error(*simulation)
    print(f"{time.perf_counter() - wall:.0f} s, {time.process_time() - cpu:.0f} s of CPU")


if __name__ == "__main__":
    main()
