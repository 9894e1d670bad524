"""Who may sign up. Where it is by invitation, a private table's link is the invitation."""

from django.http import HttpRequest

from accounts.models import SiteSettings


def invite(request: HttpRequest) -> None:
    """Let this visitor sign up, and remember the page to bring them back to."""
    request.session.update({"invited": True, "invited_to": request.path})


def pop_path(request: HttpRequest) -> str | None:
    path: str | None = request.session.pop("invited_to", None)
    return path


def may_sign_up(request: HttpRequest) -> bool:
    sign_up = SiteSettings.load().sign_up
    if sign_up == SiteSettings.SignUp.INVITATION:
        return bool(request.session.get("invited"))
    return sign_up == SiteSettings.SignUp.OPEN
