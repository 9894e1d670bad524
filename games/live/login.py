"""Who is at the other end of a socket, and whether their page may open one."""

from collections.abc import Iterable
from dataclasses import dataclass
from io import BytesIO
from typing import Any

from django.conf import settings
from django.contrib.auth import get_user
from django.contrib.sessions.backends.db import SessionStore
from django.contrib.sessions.models import Session
from django.core.exceptions import DisallowedHost
from django.core.handlers.asgi import ASGIRequest
from django.utils import timezone

from accounts.models import User


@dataclass(frozen=True, eq=False)
class Login:
    user: User | None  # None for a guest.
    session_key: str | None


def handshake(scope: dict[str, Any]) -> ASGIRequest:
    """The HTTP request that opened the socket."""
    scheme = "https" if scope["scheme"] == "wss" else "http"
    return ASGIRequest({**scope, "method": "GET", "scheme": scheme}, BytesIO())


def from_this_site(request: ASGIRequest) -> bool:
    """The whole origin must match, scheme and port too. Only programs send none."""
    try:
        own = f"{request.scheme}://{request.get_host()}"
    except DisallowedHost:
        return False
    return request.headers.get("Origin", own) in (own, *settings.CSRF_TRUSTED_ORIGINS)


def read_login(request: ASGIRequest) -> Login:
    key = request.COOKIES.get(settings.SESSION_COOKIE_NAME)
    request.session = SessionStore(key)
    user = get_user(request)
    return Login(user if isinstance(user, User) else None, key)


def ended(logins: Iterable[Login]) -> list[Login]:
    """Those that have expired, or whose logout, ban or new password was not heard of."""
    users = {login: login.user for login in logins if login.user}
    keys = [login.session_key for login in users]
    sessions = Session.objects.filter(session_key__in=keys, expire_date__gt=timezone.now())
    live = set(sessions.values_list("session_key", flat=True))
    active = User.objects.filter(id__in=[user.id for user in users.values()], is_active=True)
    passwords = dict(active.values_list("id", "password"))
    return [
        login
        for login, user in users.items()
        if login.session_key not in live or passwords.get(user.id) != user.password
    ]
