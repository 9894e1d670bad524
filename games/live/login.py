"""Who is at the other end of a socket, and whether their page may open one."""

from collections.abc import Iterable
from dataclasses import dataclass
from io import BytesIO
from typing import Any

from django.conf import settings
from django.contrib.auth import get_user
from django.contrib.sessions.backends.db import SessionStore
from django.core.exceptions import DisallowedHost
from django.core.handlers.asgi import ASGIRequest
from django.db import connection

from accounts.models import User
from games.store.sql import for_rows

# In SQL because every beat asks it of every socket.
STILL_GOOD = """
    SELECT login.ordinality
    FROM ROWS FROM (jsonb_to_recordset(%s::jsonb) AS (key text, id bigint, password text))
        WITH ORDINALITY AS login
    JOIN django_session ON session_key = login.key AND expire_date > now()
    JOIN accounts_user USING (id, password)
    WHERE is_active
"""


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
    users = [(login, login.user) for login in logins if login.user]
    given = [{"key": login.session_key, "id": u.id, "password": u.password} for login, u in users]
    with connection.cursor() as cursor:
        cursor.execute(*for_rows(STILL_GOOD, given))
        good = {place for [place] in cursor}
    return [login for place, (login, _) in enumerate(users, start=1) if place not in good]
