from django.contrib import admin
from django.contrib.auth import admin as auth_admin
from django.contrib.auth.models import Group
from django.http import HttpRequest

from games.actions.moderators import MODERATORS
from games.admin.base import Admin

admin.site.unregister(Group)


@admin.register(Group)
class GroupAdmin(Admin, auth_admin.GroupAdmin):
    """The moderators' permissions are the admin's to edit. The site finds the group by its name."""

    fields = ["name", "permissions"]

    def get_readonly_fields(self, request: HttpRequest, obj: Group | None = None) -> list[str]:
        return ["name"] if obj and obj.name == MODERATORS else []

    def has_delete_permission(self, request: HttpRequest, obj: Group | None = None) -> bool:
        return super().has_delete_permission(request) and not (obj and obj.name == MODERATORS)
