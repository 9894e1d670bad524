"""Who may sign up. Where it is by invitation, a private table's link is the invitation."""

from django.http import HttpRequest

from accounts.models import SiteSettings


def invite(request: HttpRequest) -> None:
    request.session["invited"] = True


def may_sign_up(request: HttpRequest) -> bool:
    sign_up = SiteSettings.load().sign_up
    if sign_up == SiteSettings.SignUp.INVITATION:
        return bool(request.session.get("invited"))
    return sign_up == SiteSettings.SignUp.OPEN
