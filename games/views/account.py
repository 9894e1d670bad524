from django.conf import settings
from django.contrib import messages
from django.contrib.auth import logout
from django.contrib.auth.decorators import login_required
from django.http import HttpResponse, StreamingHttpResponse
from django.shortcuts import redirect, render
from django.utils.translation import gettext as _
from django.views.decorators.debug import sensitive_post_parameters

from accounts.first_admin import is_last_admin
from accounts.forms import NicknameForm, PasswordForm
from accounts.requests import UserRequest
from games.actions import chips
from games.actions.users import delete_account
from games.history.own_data import own_data
from games.views.downloads import download


@login_required
def account(request: UserRequest) -> HttpResponse:
    context = {
        "at_tables": chips.chips_at_tables(request.user),
        "sends_mail": settings.SENDS_MAIL,
    }
    return render(request, "games/account.html", context)


@login_required
def data(request: UserRequest) -> StreamingHttpResponse:
    return download(own_data(request.user), f"{request.user.username}.json", "application/json")


@login_required
@sensitive_post_parameters()
def delete(request: UserRequest) -> HttpResponse:
    confirmation = NicknameForm if request.user.is_guest else PasswordForm
    form = confirmation(request.user, request.POST or None)
    if form.is_valid():
        delete_account(request.user)
        logout(request)
        messages.success(request, _("Your account is deleted."))
        return redirect("lobby")
    context = {"form": form, "is_last_admin": is_last_admin(request.user)}
    return render(request, "games/delete_account.html", context)
