"""The coach's view of a player's recent throws."""

from dataclasses import dataclass

from django.core.cache import cache

from accounts.models import User
from games.models import Round, RoundPlayer
from games.rules.moves import By, Choice, MoveKind
from games.rules.record import replay
from games.strategy import coach
from games.strategy.review import review

SEARCHED_ROUNDS = 300
RECENT_ROUNDS = 30
MAX_SLIPS = 5
CACHE_SECONDS = 7 * 24 * 3600


@dataclass(frozen=True)
class Option:
    stands: bool
    kept: str
    percent: float  # The chance of the pot.


@dataclass(frozen=True)
class Decision:
    move: int
    dice: str
    chosen: Option
    best: Option
    exact: bool

    @property
    def cost(self) -> float:
        return self.best.percent - self.chosen.percent


@dataclass(frozen=True)
class Coaching:
    decisions: int
    best: int  # How many of them could not have been bettered.
    costliest: list[tuple[Round, Decision]]


def recent_rounds(user: User) -> list[RoundPlayer]:
    """The user's latest rounds in which there were dice to keep."""
    dealt = RoundPlayer.objects.order_by("-round_id")
    searched = list(dealt.filter(user=user).values_list("id", flat=True)[:SEARCHED_ROUNDS])
    found = dealt.filter(id__in=searched, round__void=False, round__record__rules__throws__gt=1)
    return list(found.select_related("round__table").defer("round__table__state")[:RECENT_ROUNDS])


def coaching(dealt: list[RoundPlayer]) -> Coaching:
    """This makes no query. A round never changes, so each is judged once and then cached."""
    keyed = {f"coach:{p.round.table.code}:{p.round.number}:{p.position}": p for p in dealt}
    judged: dict[str, list[Decision]] = cache.get_many(keyed)
    if fresh := {key: _decisions(player) for key, player in keyed.items() if key not in judged}:
        cache.set_many(fresh, CACHE_SECONDS)
    judged |= fresh
    made = [(player.round, each) for key, player in keyed.items() for each in judged[key]]
    slips = sorted((each for each in made if each[1].cost), key=lambda each: -each[1].cost)
    return Coaching(len(made), len(made) - len(slips), slips[:MAX_SLIPS])


def _decisions(player: RoundPlayer) -> list[Decision]:
    """Those in which the player had a choice, and made it themselves."""
    round = replay(player.round.record).round
    return [
        _decision(verdict, round.moves[verdict.move].choice)
        for verdict in review(round).throws
        if verdict.player == player.position
        and not verdict.forced
        and round.moves[verdict.move].by is By.PLAYER
    ]


def _decision(verdict: coach.ThrowVerdict, choice: Choice) -> Decision:
    def option(choice: Choice, chance: float) -> Option:
        kept = "".join(verdict.dice[position] for position in choice.keep)
        return Option(choice.do is MoveKind.STAND, kept, 100 * chance)

    chosen, best = option(choice, verdict.chosen), option(verdict.advice, verdict.best)
    return Decision(verdict.move, verdict.dice, chosen, best, verdict.exact)
