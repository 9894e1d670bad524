"""The gate before every page of a club."""

from collections.abc import Callable
from functools import wraps
from typing import Any

from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.http.response import HttpResponseBase
from django.shortcuts import redirect, render
from django.utils.translation import gettext as _

from clubs.models import Membership

View = Callable[..., HttpResponseBase]


def members_only(view: View) -> View:
    """Gives the view the reader's membership in place of the code. To others there is no club."""

    @wraps(view)
    def gate(request: HttpRequest, code: str, **kwargs: Any) -> HttpResponseBase:
        members = Membership.objects.filter(club__code=code, club__closed_at=None)
        own = members.filter(user=request.user.pk or 0).select_related("club", "user")
        if not (member := own.first()):
            return render(request, "clubs/members_only.html", status=404)
        return view(request, member, **kwargs)

    return gate


def organisers_only(view: View) -> View:
    """Each action checks again, under the club's lock."""

    @members_only
    @wraps(view)
    def gate(request: HttpRequest, member: Membership, **kwargs: Any) -> HttpResponseBase:
        if member.organiser:
            return view(request, member, **kwargs)
        messages.error(request, _("Only the club's organisers can do that."))
        return redirect(member.club)

    return gate


def club_page(request: HttpRequest, member: Membership, name: str, **more: object) -> HttpResponse:
    return render(request, f"clubs/{name}.html", {"club": member.club, "member": member, **more})
