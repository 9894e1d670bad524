from django.http import HttpRequest, HttpResponse
from django.shortcuts import render

from clubs.models import Membership
from clubs.views.membership import members_only


@members_only
def club(request: HttpRequest, member: Membership) -> HttpResponse:
    return render(request, "clubs/club.html", {"club": member.club})
