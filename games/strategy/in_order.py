"""Exact chances when each player finishes throwing before the next begins.

That is all of style `pot`, every re-roll, and the last throw of style `betting`. Of those who have
finished, only the leading hand matters, and how many share it. So the answer is worked backwards
from the last player, in *leads*: tables with a row for each throw that might be leading, and a
column for the chance of each leader and then of each player to come.
"""

from functools import lru_cache

import numpy as np

from games.rules.house_rules import HouseRules, Ties
from games.strategy.cache import Cache
from games.strategy.keeps import SHOWN, THROWS, Chances
from games.strategy.ranking import ranking
from games.strategy.turn import Outlook, Turn, plan

SETTLED = 1e-9
MAX_PASSES = 20


def outlook(rules: HouseRules, turns: tuple[Turn, ...]) -> Outlook:
    mover = next((player for player, turn in enumerate(turns) if turn.throws), len(turns) - 1)
    turn, results = turns[mover], _results(rules, turns, mover)
    values, endings = plan(turn, results[:, [mover]], rules.kept_dice)
    if turn.state is not None:
        values[-1] = results[SHOWN[turn.state], mover]  # Standing ends the turn, even if free.
    return Outlook(endings[:, 0] @ results, values[:, 0])


def reroll(rules: HouseRules, players: int) -> Chances:
    """What a tie is worth to each of its players, in playing order."""
    shares: Chances = _lead(rules, players, ())[0]
    return shares


def _results(rules: HouseRules, turns: tuple[Turn, ...], mover: int) -> Chances:
    """Everyone's chance, for each throw that the mover may end on."""
    order, later = ranking(rules), turns[mover + 1 :]
    to_come = range(mover + 1, len(turns))
    results = np.zeros((len(THROWS), len(turns)))
    results[:, mover:] = _lead(rules, 1, later)
    if shown := [SHOWN[turn.state] for turn in turns[:mover]]:
        leaders = [p for p, throw in enumerate(shown) if not order.beats[shown, throw].any()]
        lead = shown[leaders[0]]
        for ends, level in (order.beats[lead], leaders), (order.ties[lead], [*leaders, mover]):
            results[ends] = 0
            results[np.ix_(ends, [*level, *to_come])] = _lead(rules, len(level), later)[lead]
    return results


def _lead(rules: HouseRules, leaders: int, later: tuple[Turn, ...]) -> Chances:
    if all(turn.state is None for turn in later):
        return _whole_turns(rules, leaders + len(later))[leaders]
    return _last_throws(rules, leaders, later)


@lru_cache(maxsize=512)  # At most 20 kB each.
def _last_throws(rules: HouseRules, leaders: int, later: tuple[Turn, ...]) -> Chances:
    return _challenge(rules, leaders, later, tied=_lead(rules, leaders + 1, later[1:]))


def _challenge(rules: HouseRules, leaders: int, later: tuple[Turn, ...], tied: Chances) -> Chances:
    """The lead before the next player's turn, from the leads after they lose, tie or win."""
    order = ranking(rules)
    lost, won = _lead(rules, leaders, later[1:]), _lead(rules, 1, later[1:])
    payoffs = np.where(order.ties, tied[:, leaders], order.beats * won[:, :1])
    endings = plan(later[0], payoffs, rules.kept_dice).endings
    loses, ties = (endings.sum(axis=0, where=ends)[:, None] for ends in (order.beats.T, order.ties))
    lead: Chances = ties * tied
    lead[:, :leaders] += loses * lost[:, :leaders]
    lead[:, leaders + 1 :] += loses * lost[:, leaders:]
    lead[:, leaders:] += (endings * order.beats).T @ won
    return lead


def _compute_whole_turns(rules: HouseRules, players: int) -> dict[int, Chances]:
    """The leads for so many players, by how many of them are leaders."""
    # If all tie they play this same game again, so start from equal shares and let them settle.
    shares, turn = np.full(players, 1 / players), Turn(rules.throws)
    for _ in range(MAX_PASSES):
        leads = {players: np.tile(shares, (len(THROWS), 1))}
        for leaders in reversed(range(1, players)):
            later = (turn,) * (players - leaders)
            leads[leaders] = _challenge(rules, leaders, later, tied=leads[leaders + 1])
        if rules.ties is not Ties.REROLL:
            break
        endings = plan(turn, leads[1][:, :1], rules.kept_dice).endings
        before, shares = shares, endings[:, 0] @ leads[1]
        if np.abs(shares - before).max() < SETTLED:
            break
    return leads


_whole_turns = Cache(_compute_whole_turns, most=128)  # At most 0.2 MB each.
