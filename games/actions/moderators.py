from django.apps import apps
from django.contrib.auth.management import create_permissions
from django.contrib.auth.models import Group, Permission
from django.db import transaction

from accounts.models import User

MODERATORS = "Moderators"
APPS = ["accounts", "games", "clubs"]
PERMISSIONS = [
    *["view_user", "ban_user"],
    *["view_table", "close_table", "view_round"],
    *["view_message", "hide_message", "view_report"],
    *["view_club", "close_club"],
    *["view_tournament", "close_tournament"],
]


def is_moderator(user: User) -> bool:
    return user.groups.filter(name=MODERATORS).exists()


@transaction.atomic
def make_moderators() -> None:
    """The group gets each permission once, when either is new, so an admin's edits to it last."""
    group, created = Group.objects.get_or_create(name=MODERATORS)
    ours = Permission.objects.filter(content_type__app_label__in=APPS, codename__in=PERMISSIONS)
    already_offered = [] if created else list(ours.values_list("id", flat=True))
    for label in APPS:  # Django itself makes their permissions only after this.
        create_permissions(apps.get_app_config(label), verbosity=0)
    group.permissions.add(*ours.exclude(id__in=already_offered))
