"""One player's best throwing, given what each hand that they may end on is worth to them."""

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from games.rules.house_rules import KeptDice
from games.strategy.keeps import CHANCE, KEEPS, KEPT, LANDS, Chances, best, expected

BATCH = 32  # Problems solved at once: few enough to stay in the processor's cache.
# A score is a value in fixed point with its keep's number in the last bits, which are below
# rounding error. So the best score gives both the best value and the keep that has it.
SCALE, KEEP_BITS = 2**61, 2**9 - 1
NUMBERS = np.arange(len(KEEPS))[:, None]


@dataclass(frozen=True)
class Turn:
    """The throwing that a player has yet to do."""

    throws: int
    keeps: tuple[int, ...] = (KEEPS[()],)  # Those that are legal next. Standing is the last.
    state: int | None = None  # None before the first throw.


class Plan(NamedTuple):
    values: Chances  # What each of the turn's keeps is worth, with the best play after it.
    endings: Chances  # The chance of ending on each throw, with the best play throughout.


class Outlook(NamedTuple):
    """What each way of solving a contest gives."""

    chances: Chances  # For each player.
    values: Chances  # The chance of the player who throws next, after each of their keeps.


def plan(turn: Turn, payoffs: Chances, kept_dice: KeptDice) -> Plan:
    """`payoffs` has a row for each throw. Each of its columns is a separate problem."""
    if turn.throws <= 1:
        lands = LANDS[list(turn.keeps)]
        values = lands @ payoffs
        return Plan(values, lands[values.argmax(axis=0)].T)
    batches = np.array_split(payoffs, range(BATCH, payoffs.shape[1], BATCH), axis=1)
    plans = [_look_ahead(turn, batch, kept_dice) for batch in batches]
    return Plan(np.hstack([p.values for p in plans]), np.hstack([p.endings for p in plans]))


def _look_ahead(turn: Turn, payoffs: Chances, kept_dice: KeptDice) -> Plan:
    keeps, columns = np.array(turn.keeps), np.arange(payoffs.shape[1])

    # Backwards from the last throw: what each keep is worth, and which one each state picks.
    values, decisions = LANDS @ payoffs, []
    for _ in range(turn.throws - 1):
        scores = best((values * SCALE).astype(np.int64) & ~KEEP_BITS | NUMBERS, kept_dice)
        decisions.append(scores)
        values = expected(scores) / SCALE

    # Forwards from now: how likely each keep is to be made.
    made = np.zeros_like(values)
    made[keeps[values[keeps].argmax(axis=0)], columns] = 1
    for scores in reversed(decisions):
        states = np.flatnonzero(made.sum(axis=1)[KEPT])
        reached = made.take(KEPT[states], axis=0) * CHANCE[states, None]
        cells = (scores.take(states, axis=0) & KEEP_BITS) * len(columns) + columns
        made = np.zeros_like(values)
        np.add.at(made.reshape(-1), cells.ravel(), reached.ravel())
    return Plan(values[keeps], LANDS.T @ made)
