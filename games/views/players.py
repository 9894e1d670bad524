from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import render

from accounts.models import User
from games.history import leaders as boards
from games.history.profile import profile_of
from games.history.slips import costliest_recent_slips


def player_or_404(name: str) -> User:
    player = User.called(name)
    if not player or player.deleted_at:
        raise Http404
    return player


def profile(request: HttpRequest, name: str) -> HttpResponse:
    player = player_or_404(name)
    own = player == request.user
    context = {"player": player, "own": own, "profile": profile_of(player, with_private=own)}
    context["slips"] = costliest_recent_slips(player) if own else []
    return render(request, "history/profile.html", context)


def leaders(request: HttpRequest) -> HttpResponse:
    form, reader = boards.PeriodForm(request.GET), request.user.pk
    status = 200 if form.is_valid() else 400
    period = form.cleaned_data.get("period")
    context = {"form": form, "periods": boards.PERIODS, "period": period}
    if period:
        context["boards"] = boards.chips_boards(period, reader)
        return render(request, "history/leaders_by_chips.html", context)
    context["board"] = boards.accuracy_board(reader)
    context |= {"days": boards.RECENT_DAYS, "decisions": boards.MIN_DECISIONS}
    return render(request, "history/leaders_by_skill.html", context, status=status)
