"""A user's clubs, a club's own page, and what its organisers set there."""

from django.contrib import messages
from django.contrib.auth.decorators import login_required
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.utils.translation import gettext as _

from accounts.links import public_link
from accounts.requests import UserRequest
from clubs.actions import clubs
from clubs.forms.club import ClubForm
from clubs.models import Membership
from clubs.overview import overview
from clubs.views.membership import club_page, members_only, organisers_only
from games.views.refusals import showing_refusal

LEADERS_SHOWN = 5


@login_required
def your_clubs(request: UserRequest) -> HttpResponse:
    form = ClubForm(request.POST or None)
    if form.is_valid():
        with showing_refusal(request):
            return redirect(clubs.found_club(request.user, form.cleaned_data["name"]))
    return render(request, "clubs/your_clubs.html", {"form": form})


@members_only
def club(request: HttpRequest, member: Membership) -> HttpResponse:
    now = overview(member.club, member.user_id)
    leaders = [
        each
        for nth, each in enumerate(now.standings)
        if nth < LEADERS_SHOWN or each.person.is_reader
    ]
    entered = member.club.tournaments.filter(ended_at=None, entries__user=member.user)
    return club_page(
        request,
        member,
        "club",
        overview=now,
        leaders=leaders,
        entered=entered.values_list("code", flat=True),
        link=public_link(request, member.club.invitation_url()),
    )


@organisers_only
def rename(request: HttpRequest, member: Membership) -> HttpResponse:
    form = ClubForm(request.POST or None, initial={"name": member.club.name})
    if form.is_valid():
        with showing_refusal(request):
            clubs.rename(member.club, member.user, form.cleaned_data["name"])
            return redirect(member.club)
    return club_page(request, member, "rename_club", form=form)


@organisers_only
def replace_link(request: HttpRequest, member: Membership) -> HttpResponse:
    if request.method == "POST":
        with showing_refusal(request):
            clubs.replace_link(member.club, member.user)
            messages.success(request, _("The club has a new link. The old one no longer works."))
            return redirect(member.club)
    return club_page(request, member, "replace_link")
