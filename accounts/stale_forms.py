"""Forms left open in one tab during a login in another, which changes the CSRF token."""

from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect
from django.utils.http import urlencode
from django.utils.translation import gettext as _
from django.views import csrf

ENTRANCES = "account_login", "account_signup", "account_guest"


def csrf_failure(request: HttpRequest, reason: str = "") -> HttpResponse:
    """Nothing that was posted is carried out. Where a GET serves as well, it leads there."""
    view = request.resolver_match.view_name if request.resolver_match else None
    if "csrfmiddlewaretoken" in request.POST:
        if view in ENTRANCES and request.user.is_authenticated:
            return _already_logged_in(request)
        if view in ("account_logout", "admin:logout"):
            return redirect("account_logout")  # It asks again, of somebody who is logged in.
        if view == "play_now" and request.user.is_authenticated:
            messages.warning(request, _("That page was out of date. Press Play now again."))
            return redirect("lobby")
    return csrf.csrf_failure(request, reason)


def _already_logged_in(request: HttpRequest) -> HttpResponse:
    name = request.user.get_username()
    typed = request.POST.get("login") or request.POST.get("username", "")
    if typed.strip().lower() != name.lower():
        text = _("You are already logged in as %(name)s. Log out to use another account.")
        messages.warning(request, text % {"name": name})
    # The page sends a user on to `next`, once it has checked that this is safe.
    query = urlencode({"next": request.POST.get("next") or request.GET.get("next", "")})
    return redirect(f"{request.path}?{query}")
