from typing import Any

from django import forms
from django.contrib import admin
from django.db.models import QuerySet
from django.http import HttpRequest
from django.utils.translation import gettext
from django.utils.translation import gettext_lazy as _

from accounts.models import User
from games.actions.chips import chips_at_tables
from games.admin.keyset import KeysetAdmin
from games.admin.rounds import LatestRoundsAdmin
from games.admin.user_actions import UserActionsAdmin

RIGHTS = ["is_staff", "is_superuser", "groups"]


class RightsForm(forms.ModelForm):  # type: ignore[type-arg]
    def clean(self) -> None:
        super().clean()
        rights = self.cleaned_data
        has_rights = rights.get("is_superuser") or rights.get("groups")
        if self.instance.is_guest and (has_rights or rights.get("is_staff")):
            self.add_error(None, gettext("A guest has no password, and so can have no rights."))
        elif has_rights and not rights.get("is_staff"):
            text = gettext(
                "Only staff can open the admin. Tick this too, or untick "
                "“Superuser status” and every group."
            )
            self.add_error("is_staff", text)


@admin.register(User)
class UserAdmin(UserActionsAdmin, LatestRoundsAdmin, KeysetAdmin):
    """Only a user's rights are edited here. The rest is theirs to change, or an action's."""

    form = RightsForm
    list_display = ["username", "account", "chips", "is_staff", "date_joined", "rounds_link"]
    list_filter = ["is_active", "is_guest", "off_boards", "is_staff", "groups", "date_joined"]
    search_fields = ["username"]
    search_help_text = _("Any part of a name.")
    readonly_fields = ["username", "account", "chips", "at_tables", "date_joined", "last_login"]

    def get_queryset(self, request: HttpRequest) -> QuerySet[User]:
        return User.objects.select_related("wallet")

    def has_change_permission(self, request: HttpRequest, obj: Any = None) -> bool:
        """Nobody edits their own rights, so a site always keeps a superuser."""
        return request.user.is_superuser and not (obj and (obj == request.user or obj.deleted_at))

    def get_fieldsets(self, request: HttpRequest, obj: User | None = None) -> Any:
        return [(None, {"fields": self.readonly_fields}), (_("Rights"), {"fields": RIGHTS})]

    def save_model(self, request: HttpRequest, obj: User, form: Any, change: bool) -> None:
        obj.save(update_fields=["is_staff", "is_superuser"])

    @admin.display(description=_("account"))
    def account(self, user: User) -> str:
        if user.deleted_at:
            return gettext("Deleted")
        if not user.is_active:
            return gettext("Banned")
        if user.off_boards:
            return gettext("Off the boards")
        return gettext("Guest") if user.is_guest else gettext("Active")

    @admin.display(description=_("chips in wallet"))
    def chips(self, user: User) -> int:
        return user.wallet.balance

    @admin.display(description=_("chips at tables"))
    def at_tables(self, user: User) -> int:
        return chips_at_tables(user)
