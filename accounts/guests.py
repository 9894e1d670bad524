"""A guest's login, which is all that they have, and so must outlast any absence."""

from collections.abc import Callable
from dataclasses import dataclass
from datetime import timedelta
from typing import TypeGuard

from django.contrib.auth.models import update_last_login
from django.http import HttpRequest, HttpResponse
from django.utils import timezone

from accounts.models import User

MAX_IDLE = timedelta(days=30)
LOGIN_SECONDS = 365 * 24 * 60 * 60  # Far longer, since a club's guests are kept however idle.
RENEW_AFTER = timedelta(hours=1)


def welcome(request: HttpRequest, destination: str) -> None:
    request.session.set_expiry(LOGIN_SECONDS)
    request.session["arriving_at"] = destination


def has_just_arrived(request: HttpRequest) -> bool:
    """True once, on the page that a new guest gave their nickname to play at."""
    return bool(request.session.pop("arriving_at", None) == request.get_full_path())


@dataclass
class RenewLoginMiddleware:
    """Each visit of a guest's counts as a login: it restarts their idle days and their cookie."""

    get_response: Callable[[HttpRequest], HttpResponse]

    def __call__(self, request: HttpRequest) -> HttpResponse:
        response = self.get_response(request)
        # A response that is the same for everyone must not come to depend on the session.
        is_visit = request.method == "GET" and response.status_code == 200
        if is_visit and request.session.accessed and _is_due(user := request.user):
            update_last_login(User, user)
            request.session.set_expiry(LOGIN_SECONDS)
        return response


def _is_due(user: object) -> TypeGuard[User]:
    if not (isinstance(user, User) and user.is_guest):
        return False
    return (user.last_login or user.date_joined) < timezone.now() - RENEW_AFTER
