"""Setting puzzles, and recording answers. Only the first answer to anything counts."""

from collections.abc import Callable
from datetime import date

from django.db import transaction
from django.utils import timezone
from msgspec import to_builtins

from accounts.models import User
from games.models import Answer, Learner, Puzzle, Round
from games.practice.progress import today
from games.rules.moves import Choice
from games.rules.round import RoundState
from games.strategy import puzzles
from games.strategy.choices import positions, rank
from games.strategy.setups import Setup

WILD_EVERY = 7  # Of the run's puzzles.


def daily_puzzle(day: date) -> Puzzle:
    return _puzzle(lambda: puzzles.find("daily", day.toordinal()), day=day)


def run_puzzle(number: int) -> Puzzle:
    rules = puzzles.USUAL if number % WILD_EVERY else puzzles.ACES_WILD
    return _puzzle(lambda: puzzles.find("run", number, rules), number=number)


def enrol(user: User | None) -> Learner:
    return Learner.objects.get_or_create(user=user)[0] if user else Learner.objects.create()


def answer(learner: Learner, puzzle: Puzzle, choice: Choice) -> None:
    attempt = _attempt(puzzle.setup.round(), choice)
    Answer.objects.get_or_create(learner=learner, puzzle=puzzle, defaults=attempt)
    Learner.objects.filter(id=learner.id).update(seen_at=timezone.now())


def retry(user: User, row: Round, round: RoundState, choice: Choice) -> None:
    """`round` is as it stood before the slip."""
    attempt = _attempt(round, choice)
    user.retries.get_or_create(round=row, move=len(round.moves), day=today(), defaults=attempt)


@transaction.atomic
def adopt(visitor: int, user: User) -> None:
    """Give a user what they answered before they logged in, unless they had answered it already."""
    own = Learner.objects.select_for_update().get(id=enrol(user).id)
    answers = Answer.objects.filter(learner=visitor, learner__user=None)
    answers.exclude(puzzle__in=own.answers.values("puzzle")).update(learner=own)
    Learner.objects.filter(id=visitor, user=None).delete()


def forget(user: User) -> None:
    Learner.objects.filter(user=user).delete()
    user.retries.all().delete()
    user.ladder_matches.all().delete()


def _puzzle(find: Callable[[], Setup], **key: object) -> Puzzle:
    if puzzle := Puzzle.objects.filter(**key).first():
        return puzzle
    position = to_builtins(find())  # It is slow, so no transaction may be open yet.
    return Puzzle.objects.get_or_create(defaults={"position": position}, **key)[0]


def _attempt(round: RoundState, choice: Choice) -> dict[str, object]:
    return {"keep": list(positions(choice)), "right": rank(round).of(choice).right}
