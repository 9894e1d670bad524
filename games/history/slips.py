"""A user's slips at keeping dice. They are for that user's own eyes, as some are private."""

from dataclasses import dataclass

from django.db.models import QuerySet

from accounts.models import User
from games.models import Round, Slip
from games.rules.moves import Choice, MoveKind, read_move

RECENT = 30
COSTLIEST = 5


@dataclass(frozen=True)
class Option:
    stands: bool
    kept: str
    percent: float  # The chance of the pot.


@dataclass(frozen=True)
class ShownSlip:
    round: Round
    move: int
    dice: str
    chosen: Option
    best: Option
    exact: bool


def slips_of(user: User) -> QuerySet[Slip]:
    """Newest first."""
    return user.slips.order_by("-round_id", "-move")


def costliest_recent_slips(user: User) -> list[ShownSlip]:
    worst = sorted(slips_of(user)[:RECENT], key=lambda slip: -slip.cost)[:COSTLIEST]
    rounds = Round.objects.select_related("table", "reviewed").defer("table__state")
    found = rounds.in_bulk([slip.round_id for slip in worst])
    return [_shown(found[slip.round_id], slip.move) for slip in worst]


def _shown(round: Round, move: int) -> ShownSlip:
    verdict = next(each for each in round.reviewed.review.throws if each.move == move)

    def option(choice: Choice, chance: float) -> Option:
        kept = "".join(verdict.dice[position] for position in choice.keep)
        return Option(choice.do is MoveKind.STAND, kept, 100 * chance)

    chosen = option(read_move(round.record["moves"][move]).choice, verdict.chosen)
    best = option(verdict.advice, verdict.best)
    return ShownSlip(round, move, verdict.dice, chosen, best, verdict.exact)
