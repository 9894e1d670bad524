"""The one-time link that makes a site's first admin, in place of a default password."""

from django.urls import reverse
from django.utils.crypto import constant_time_compare, salted_hmac

from accounts.models import User


def _token() -> str:
    """The same in every process, and useless once there is an admin."""
    return salted_hmac("first admin", "", algorithm="sha256").hexdigest()[:32]


def is_needed() -> bool:
    return not User.objects.filter(is_superuser=True).exists()


def link_path() -> str | None:
    return reverse("first_admin", args=[_token()]) if is_needed() else None


def accepts(token: str) -> bool:
    return constant_time_compare(token, _token()) and is_needed()
