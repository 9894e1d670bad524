"""A club's link."""

from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.utils.http import url_has_allowed_host_and_scheme

from accounts import guests, invitations
from clubs.actions import members
from clubs.models import Club
from games.views.refusals import showing_refusal


def join(request: HttpRequest, token: str) -> HttpResponse:
    """It takes a post: this page's own, or that of the nickname which a guest has just typed."""
    if not (club := Club.objects.open().filter(invitation=token).first()):
        return render(request, "clubs/dead_link.html", status=404)
    destination = _next_path(request) or club.get_absolute_url()
    if not request.user.is_authenticated:
        invitations.invite(request)
    elif club.memberships.filter(user=request.user).exists():
        return redirect(destination)
    elif (is_new_guest := guests.has_just_arrived(request)) or request.method == "POST":
        with showing_refusal(request):
            members.join(club, request.user)
            if is_new_guest:
                guests.welcome(request, destination)  # That is where they came to play.
            return redirect(destination)
    context = {"club": club, "here": club.invitation_url(_next_path(request))}
    return render(request, "clubs/join.html", context)


def _next_path(request: HttpRequest) -> str:
    path = request.GET.get("next", "")
    is_path = path.startswith("/") and path.isprintable()
    return path if is_path and url_has_allowed_host_and_scheme(path, allowed_hosts=None) else ""
