"""The gate before every page of a club."""

from collections.abc import Callable
from functools import wraps
from typing import Any

from django.http import HttpRequest
from django.http.response import HttpResponseBase
from django.shortcuts import render

from clubs.models import Membership

View = Callable[..., HttpResponseBase]


def members_only(view: View) -> View:
    """Gives the view the reader's membership in place of the code. To others there is no club."""

    @wraps(view)
    def gate(request: HttpRequest, code: str, **kwargs: Any) -> HttpResponseBase:
        members = Membership.objects.filter(club__code=code, club__closed_at=None)
        if not (member := members.filter(user=request.user.pk).select_related("club").first()):
            return render(request, "clubs/members_only.html", status=404)
        return view(request, member, **kwargs)

    return gate
