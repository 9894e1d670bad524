"""Every way to keep a player's dice, ranked."""

from dataclasses import dataclass

from games.rules.hand_ranks import in_order
from games.rules.moves import Choice, MoveKind
from games.rules.round import RoundState
from games.rules.throwing import ALL_FIVE
from games.strategy.solver import solve

AS_GOOD = 0.005  # A choice that gives away less than this counts as right.


@dataclass(frozen=True)
class Ranked:
    choice: Choice
    kept: str  # The faces, in one order however they lie. All five for standing.
    chance: float
    cost: float

    @property
    def stands(self) -> bool:
        return self.choice.do is MoveKind.STAND

    @property
    def right(self) -> bool:
        return self.cost < AS_GOOD


@dataclass(frozen=True)
class Choices:
    round: RoundState
    ranked: list[Ranked]  # The best first. Those that keep the same faces are listed once.
    exact: bool

    @property
    def best(self) -> Ranked:
        return self.ranked[0]

    def of(self, choice: Choice) -> Ranked:
        kept = _kept(self.round, choice)
        return next(each for each in self.ranked if each.kept == kept)


def rank(round: RoundState) -> Choices:
    """For the player who is to throw again or stand."""
    odds = solve(round)
    best = odds.choices[odds.best]
    distinct = {_kept(round, choice): choice for choice in reversed(odds.choices)}
    ranked = [
        Ranked(choice, kept, odds.choices[choice], best - odds.choices[choice])
        for kept, choice in distinct.items()
    ]
    ranked.sort(key=lambda each: (each.cost, -len(each.kept), each.kept))
    return Choices(round, ranked, odds.exact)


def positions(choice: Choice) -> tuple[int, ...]:
    """Of the dice that a choice keeps."""
    return ALL_FIVE if choice.do is MoveKind.STAND else choice.keep


def _kept(round: RoundState, choice: Choice) -> str:
    dice = round.players[round.waiting[0]].dice
    return in_order("".join(dice[n] for n in positions(choice)), round.rules.face_order)
