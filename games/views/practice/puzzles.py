"""The daily puzzle and the endless run. Neither needs an account."""

from datetime import date, timedelta
from typing import Any

from django.contrib import messages
from django.db.models import Count, Q
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.urls import reverse
from django.utils import timezone
from django.utils.translation import gettext

from accounts.links import public_link
from games.actions import practice
from games.forms.analysis import query_for
from games.models import Learner, Puzzle
from games.practice import progress
from games.views.practice.learners import enrolled, learner_of
from games.views.practice.question import question, take_answer
from games.views.practice.rates import limited

GRACE = timedelta(hours=1)  # For an answer to a puzzle that was opened before midnight.


@limited
def daily(request: HttpRequest) -> HttpResponse:
    asked = request.GET.get("day")
    day = _open_day(asked)
    if request.method == "POST":
        if asked == day.isoformat():
            _answer(request, practice.daily_puzzle(day))
        else:
            text = gettext("That puzzle's day is over, so your answer did not count. Try today's.")
            messages.warning(request, text)
        return redirect(request.path if day == progress.today() else request.get_full_path())
    puzzle, learner = practice.daily_puzzle(day), learner_of(request)
    context = _question(puzzle, learner) | {
        "streak": progress.streak(learner),
        "ends_at": progress.end_of(day),
        "is_over": day != progress.today(),
        "link": public_link(request, reverse("daily")),
    }
    if context["attempt"]:
        found = Count("id", filter=Q(right=True))
        context["crowd"] = puzzle.answers.aggregate(answered=Count("id"), found=found)
    return render(request, "practice/daily.html", context)


def next_in_run(request: HttpRequest) -> HttpResponse:
    return redirect("run_puzzle", progress.next_number(learner_of(request)))


@limited
def run(request: HttpRequest, number: int) -> HttpResponse:
    learner = learner_of(request)
    following = progress.next_number(learner)
    if not 1 <= number <= following:
        return redirect("run_puzzle", following)
    puzzle = practice.run_puzzle(number)
    if request.method == "POST":
        _answer(request, puzzle)
        return redirect(request.path)
    context = _question(puzzle, learner) | {"run": progress.run(learner), "following": following}
    return render(request, "practice/run.html", context)


def _open_day(asked: str | None) -> date:
    just_now = (timezone.now() - GRACE).date()
    return just_now if asked == just_now.isoformat() else progress.today()


def _answer(request: HttpRequest, puzzle: Puzzle) -> None:
    round = puzzle.setup.round()
    take_answer(request, round, lambda choice: practice.answer(enrolled(request), puzzle, choice))


def _question(puzzle: Puzzle, learner: Learner | None) -> dict[str, Any]:
    answer = learner.answers.filter(puzzle=puzzle).first() if learner else None
    analysis = query_for(puzzle.setup) if answer else ""
    return question(puzzle.setup.round(), answer) | {"puzzle": puzzle, "analysis": analysis}
