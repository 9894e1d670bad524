from django.apps import apps
from django.contrib.auth.management import create_permissions
from django.contrib.auth.models import Group, Permission
from django.db import transaction

from accounts.models import User

MODERATORS = "Moderators"
PERMISSIONS = [
    *["view_user", "ban_user"],
    *["view_table", "close_table", "view_round"],
    *["view_message", "hide_message", "view_report"],
]


def is_moderator(user: User) -> bool:
    return user.groups.filter(name=MODERATORS).exists()


@transaction.atomic
def make_moderators() -> None:
    """Only a site without the group gets it, so an admin's edits to it last."""
    group, created = Group.objects.get_or_create(name=MODERATORS)
    if created:
        for label in "accounts", "games":  # Django itself makes their permissions only after this.
            create_permissions(apps.get_app_config(label), verbosity=0)
        ours = Permission.objects.filter(content_type__app_label__in=["accounts", "games"])
        group.permissions.set(ours.filter(codename__in=PERMISSIONS))
