"""A club's next evening, and its past ones."""

from functools import partial

from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect
from django.utils.http import content_disposition_header
from django.utils.translation import gettext as _

from accounts.links import public_link
from clubs.actions import clubs
from clubs.forms.club import EveningForm
from clubs.history.evenings import evening_ids, past_evenings
from clubs.history.exports import calendar_file
from clubs.models import Membership
from clubs.views.membership import club_page, members_only, organisers_only
from games.history.paging import Paging
from games.views.refusals import showing_refusal


@members_only
def past(request: HttpRequest, member: Membership) -> HttpResponse:
    form, load = Paging(request.GET), partial(past_evenings, reader=member.user_id)
    page = form.page("id", [evening_ids(member.club)], load) if form.is_valid() else None
    return club_page(request, member, "evenings", form=form, page=page)


@organisers_only
def plan(request: HttpRequest, member: Membership) -> HttpResponse:
    form = EveningForm(member.club, request.POST or None)
    with showing_refusal(request):
        if "call_off" in request.POST:
            clubs.call_off_evening(member.club, member.user)
            return redirect(member.club)
        if form.is_valid():
            clubs.plan_evening(member.club, member.user, **form.cleaned_data)
            return redirect(member.club)
    return club_page(request, member, "plan_evening", form=form)


@members_only
def calendar(request: HttpRequest, member: Membership) -> HttpResponse:
    if not (evening := member.club.next_evening):
        messages.warning(request, _("No evening is planned just now."))
        return redirect(member.club)
    return HttpResponse(
        calendar_file(evening, public_link(request, member.club.get_absolute_url())),
        content_type="text/calendar; charset=utf-8",
        headers={"Content-Disposition": content_disposition_header(True, "evening.ics")},
    )
