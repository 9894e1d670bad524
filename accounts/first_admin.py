"""The one-time link that makes a site's first admin, in place of a default password."""

from django.db.models import QuerySet
from django.urls import reverse
from django.utils.crypto import constant_time_compare

from accounts.models import FirstAdminLink, User


def is_needed() -> bool:
    return not _admins().exists()


def link_path() -> str | None:
    """The same until it is used. A site that has lost its last admin gets a new one."""
    if not is_needed():
        return None
    link, _ = FirstAdminLink.objects.get_or_create()
    return reverse("first_admin", args=[link.token])


def is_valid_token(token: str) -> bool:
    """Locks the link until the transaction ends, so that of two who use it, one finds it gone."""
    link = FirstAdminLink.objects.select_for_update().first()
    return link is not None and constant_time_compare(token, link.token) and is_needed()


def is_last_admin(user: User) -> bool:
    return user.is_superuser and not _admins().exclude(id=user.id).exists()


def _admins() -> QuerySet[User]:
    return User.objects.filter(is_superuser=True, is_active=True)
