"""A club's link."""

from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.utils.http import url_has_allowed_host_and_scheme
from django.utils.translation import gettext

from accounts import invitations
from clubs.actions import members
from clubs.models import Club
from games.rules.refusal import Refused


def join(request: HttpRequest, token: str) -> HttpResponse:
    if not (club := Club.objects.open().filter(invitation=token).first()):
        return render(request, "clubs/dead_link.html", status=404)
    destination = _next_path(request) or club.get_absolute_url()
    if not request.user.is_authenticated:
        invitations.invite(request)
    elif club.memberships.filter(user=request.user).exists():
        return redirect(destination)
    elif request.method == "POST":
        try:
            members.join(club, request.user)
        except Refused as refusal:
            messages.error(request, refusal.translated(gettext))
        else:
            return redirect(destination)
    context = {"club": club, "here": club.invitation_url(_next_path(request))}
    return render(request, "clubs/join.html", context)


def _next_path(request: HttpRequest) -> str:
    path = request.GET.get("next", "")
    is_path = path.startswith("/") and path.isprintable()
    return path if is_path and url_has_allowed_host_and_scheme(path, allowed_hosts=None) else ""
