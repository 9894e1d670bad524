"""Who may sign up. Where it is by invitation, a private table's link is the invitation."""

from django.http import HttpRequest

from accounts.models import SiteSettings


def invite(request: HttpRequest) -> None:
    """Let this visitor sign up, and remember the page to bring them back to."""
    request.session.update({"invited": True, "invited_to": request.path})


def pop_path(request: HttpRequest) -> str | None:
    path: str | None = request.session.pop("invited_to", None)
    return path


def entrance(request: HttpRequest) -> str:
    """The name of the page with the quickest way in that this visitor may take."""
    site = SiteSettings.load()
    invited = site.sign_up == SiteSettings.SignUp.INVITATION and request.session.get("invited")
    if not (invited or site.sign_up == SiteSettings.SignUp.OPEN):
        return "account_login"
    return "account_guest" if site.guests else "account_signup"


def may_sign_up(request: HttpRequest) -> bool:
    return entrance(request) != "account_login"


def may_be_guest(request: HttpRequest) -> bool:
    return entrance(request) == "account_guest"
