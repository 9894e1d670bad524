from django.contrib.auth.decorators import login_required
from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import render

from accounts.models import User
from accounts.requests import UserRequest
from config.pool import release_connection
from games.history.coaching import coaching, recent_rounds
from games.history.leaders import PERIODS, PeriodForm, boards
from games.history.profile import profile_of


def profile(request: HttpRequest, name: str) -> HttpResponse:
    player = User.called(name)
    if not player or player.deleted_at:
        raise Http404
    own = player == request.user
    context = {"player": player, "own": own, "profile": profile_of(player, with_private=own)}
    return render(request, "history/profile.html", context)


@login_required
def coach(request: UserRequest) -> HttpResponse:
    """A panel that the user's own profile fetches, since the solver may have to warm up."""
    dealt = recent_rounds(request.user)
    release_connection()
    return render(request, "history/coach.html", {"coaching": coaching(dealt)})


def leaders(request: HttpRequest) -> HttpResponse:
    form = PeriodForm(request.GET)
    status = 200 if form.is_valid() else 400
    period = form.cleaned_data.get("period") or "week"
    context = {"form": form, "periods": PERIODS, "period": period}
    context["boards"] = boards(period, request.user.pk)
    return render(request, "history/leaders.html", context, status=status)
