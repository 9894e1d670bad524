from django.apps import apps as installed_apps
from django.apps.registry import Apps
from django.contrib.auth.management import create_permissions
from django.db import transaction

MODERATORS = "Moderators"
PERMISSIONS = [
    *["view_user", "ban_user"],
    *["view_table", "close_table", "view_round"],
    *["view_message", "hide_message", "view_report"],
]


@transaction.atomic
def make_moderators(apps: Apps | None) -> None:
    """Only a site without the group gets it, so an admin's edits to it last."""
    apps = apps or installed_apps
    try:
        apps.get_model("games", "Report")
        groups = apps.get_model("auth", "Group").objects
    except LookupError:  # Migrated to before there was anything to moderate.
        return
    group, created = groups.get_or_create(name=MODERATORS)
    if created:
        for label in "accounts", "games":  # Django itself makes their permissions only after this.
            create_permissions(installed_apps.get_app_config(label), verbosity=0, apps=apps)
        permissions = apps.get_model("auth", "Permission").objects
        ours = permissions.filter(content_type__app_label__in=["accounts", "games"])
        group.permissions.set(ours.filter(codename__in=PERMISSIONS))
