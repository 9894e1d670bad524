from typing import Any

from allauth.account import forms as allauth_forms
from allauth.account.adapter import get_adapter
from allauth.account.models import EmailAddress
from django import forms
from django.conf import settings
from django.contrib.auth.forms import UserCreationForm
from django.db import transaction
from django.utils.translation import gettext_lazy as _

from accounts.models import User


class SignupForm(allauth_forms.SignupForm):  # type: ignore[misc]
    def __init__(self, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        self.fields["username"].help_text = _("Other players see it. Up to 20 letters and digits.")
        self.fields["username"].widget.attrs["autocapitalize"] = "none"
        self.fields["password1"].help_text = _("At least 8 characters, and not a common one.")
        self.fields["email"].help_text = _("Only for resetting a forgotten password.")
        if not settings.SENDS_MAIL:
            self.fields["email"].widget = forms.HiddenInput()


class FirstAdminForm(UserCreationForm):  # type: ignore[type-arg]
    class Meta:
        model = User
        fields = ["username"]


class PasswordForm(forms.Form):
    """Asks a user for their password again. A wrong one counts as a failed login."""

    password = forms.CharField(
        label=_("Your password"),
        strip=False,
        widget=forms.PasswordInput({"autocomplete": "current-password"}),
    )

    def __init__(self, user: User, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        self.user = user

    def clean_password(self) -> None:
        if not get_adapter().reauthenticate(self.user, self.cleaned_data["password"]):
            raise forms.ValidationError(_("That is not your password. Try again."))


class EmailForm(PasswordForm):
    """Whoever sets the address can reset the password, so this asks for it."""

    email = forms.EmailField(
        label=_("Email"),
        max_length=254,
        required=False,
        help_text=_("Only for resetting a forgotten password. Leave it empty to have none."),
    )
    field_order = ["email"]

    @transaction.atomic
    def save(self) -> None:
        self.user.email = self.cleaned_data["email"].lower()
        self.user.save(update_fields=["email"])
        # allauth would go on sending to its copy of the old one.
        EmailAddress.objects.filter(user=self.user).delete()
