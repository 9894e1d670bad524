"""What every puzzle's page does: one address has the question and then, for good, the verdict."""

from collections.abc import Callable
from typing import Any

from django.contrib import messages
from django.http import HttpRequest

from games.forms.keep import KeepForm
from games.models.practice import Attempt
from games.practice.board import board, verdict
from games.rules.moves import Choice
from games.rules.round import RoundState
from games.strategy.position import CHOICES


def take_answer(request: HttpRequest, round: RoundState, record: Callable[[Choice], None]) -> None:
    form = KeepForm(round, request.POST)
    if form.is_valid():
        record(form.choice)
    else:
        messages.error(request, str(form.errors["keep"][0]))


def question(
    round: RoundState, attempt: Attempt | None, tempting: Choice | None = None
) -> dict[str, Any]:
    """For `practice/question.html`. The solver is not asked until there is an attempt."""
    judged = verdict(round, CHOICES[tuple(attempt.keep)], tempting) if attempt else None
    return {"board": board(round), "attempt": attempt, "verdict": judged}
