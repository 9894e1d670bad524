"""Trying one's own slips again."""

from functools import partial

from django.contrib.auth.decorators import login_required
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render

from accounts.models import User
from accounts.requests import UserRequest
from games.actions import practice
from games.practice import progress, slips
from games.views.practice.question import question, take_answer
from games.views.practice.rates import limited


def next_slip(request: HttpRequest) -> HttpResponse:
    if not isinstance(user := request.user, User):
        return render(request, "practice/no_slips.html")
    address = slips.waiting(user).values_list("round__table__code", "round__number", "move").first()
    if address:
        return redirect("slip", *address)
    context = {
        "put_right": user.retries.filter(right=True).count(),
        "tomorrow": user.retries.filter(right=False, day=progress.today()).count(),
    }
    return render(request, "practice/no_slips.html", context)


@login_required
@limited
def slip(request: UserRequest, code: str, number: int, move: int) -> HttpResponse:
    user = request.user
    own = user.slips.select_related("round")
    slip = get_object_or_404(own, round__table__code=code, round__number=number, move=move)
    (round, played), attempt = slips.moment_of(slip), slips.attempt_at(slip, user)
    if request.method == "POST":
        if not attempt:
            take_answer(request, round, partial(practice.retry, user, slip.round, round))
        return redirect(request.path)
    context = {"slip": slip, "code": code, "waiting": slips.waiting(user).count()}
    return render(request, "practice/slip.html", context | question(round, attempt, played))
