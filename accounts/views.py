from allauth.account import views as allauth_views
from django import forms
from django.conf import settings
from django.contrib import messages
from django.contrib.auth import login
from django.contrib.auth.decorators import login_required
from django.core.exceptions import ValidationError
from django.db import transaction
from django.http import Http404, HttpRequest, HttpResponse, HttpResponseBase
from django.shortcuts import redirect, render
from django.urls import reverse
from django.utils.translation import gettext as _
from django.views.decorators.cache import never_cache
from django.views.decorators.debug import sensitive_post_parameters

from accounts import guests, invitations
from accounts.first_admin import is_valid_token
from accounts.forms import EmailForm, FirstAdminForm, GuestForm, KeepAccountForm, SignupForm
from accounts.models import User
from accounts.requests import UserRequest


class SignupView(allauth_views.SignupView):  # type: ignore[misc]
    form_class: type[forms.Form] = SignupForm

    def form_valid(self, form: forms.Form) -> HttpResponse:
        try:
            response: HttpResponse = super().form_valid(form)
        except ValidationError as error:  # Somebody else took the name since the form checked it.
            form.add_error("username", error)
            response = self.form_invalid(form)
        return response


class GuestView(SignupView):
    """A sign-up with no password, so the limit and the setting on sign-ups hold for it too."""

    form_class = GuestForm
    template_name = "account/guest.html"

    def is_open(self) -> bool:
        return invitations.may_be_guest(self.request)

    def closed(self) -> HttpResponse:
        messages.warning(self.request, _("You cannot play as a guest here just now."))
        return redirect(self.passthrough_next_url(reverse("account_signup")))

    def form_valid(self, form: forms.Form) -> HttpResponse:
        response = super().form_valid(form)
        if self.request.user.is_authenticated:
            guests.welcome(self.request, response["Location"])
        return response


class KeepAccountView(allauth_views.PasswordSetView):  # type: ignore[misc]
    form_class = KeepAccountForm

    def form_valid(self, form: KeepAccountForm) -> HttpResponse:
        response: HttpResponse = super().form_valid(form)
        self.request.session.set_expiry(None)  # As long as anybody's, now that they can log in.
        return response


def reset_password(request: HttpRequest) -> HttpResponseBase:
    if not settings.SENDS_MAIL:
        return render(request, "account/ask_an_admin.html")
    response: HttpResponseBase = allauth_views.password_reset(request)
    return response


@login_required
@sensitive_post_parameters()
def email(request: UserRequest) -> HttpResponse:
    if request.user.is_guest:
        return redirect("account_set_password")
    form = EmailForm(request.user, request.POST or None, initial={"email": request.user.email})
    if form.is_valid():
        form.save()
        messages.success(request, _("Your email is saved."))
        return redirect("account")
    return render(request, "account/email.html", {"form": form})


@never_cache
@sensitive_post_parameters()
@transaction.atomic
def first_admin(request: HttpRequest, token: str) -> HttpResponse:
    if not is_valid_token(token):
        raise Http404
    form = FirstAdminForm(request.POST or None, instance=User(is_staff=True, is_superuser=True))
    if form.is_valid():
        try:
            login(request, form.save())
            return redirect("admin:index")
        except ValidationError as error:  # The name is taken, or looks like one that is.
            form.add_error("username", error)
    return render(request, "account/first_admin.html", {"form": form})
