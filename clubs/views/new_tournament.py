"""The organiser's form. A query string fills it in, as when its script asks for an estimate."""

from django.contrib.auth.decorators import login_required
from django.http import HttpResponse
from django.shortcuts import redirect, render
from django.utils.translation import gettext

from accounts.requests import UserRequest
from clubs.forms.tournament_page import TournamentPageForm
from games.rules.refusal import Refused


@login_required
def new_tournament(request: UserRequest) -> HttpResponse:
    posted = request.POST.dict() if request.method == "POST" else None
    form = TournamentPageForm(request.user, posted)
    form.fill_in(request.GET.dict())
    if form.is_valid():
        try:
            return redirect(form.save())
        except Refused as refusal:
            form.add_error(None, refusal.translated(gettext))
    return render(request, "tournaments/new.html", {"form": form})
