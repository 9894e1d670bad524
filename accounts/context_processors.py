from django.http import HttpRequest
from django.utils.functional import SimpleLazyObject

from accounts import invitations
from accounts.models import SiteSettings


def site_settings(request: HttpRequest) -> dict[str, object]:
    return {"site_settings": SimpleLazyObject(SiteSettings.load)}


def sign_up(request: HttpRequest) -> dict[str, object]:
    entrance = SimpleLazyObject(lambda: invitations.entrance(request))
    return {
        "may_sign_up": SimpleLazyObject(lambda: entrance != "account_login"),
        "may_be_guest": SimpleLazyObject(lambda: entrance == "account_guest"),
    }
