from django.conf import settings
from django.contrib import messages
from django.contrib.auth import logout
from django.contrib.auth.decorators import login_required
from django.contrib.humanize.templatetags.humanize import intcomma
from django.http import HttpResponse, HttpResponseRedirect, StreamingHttpResponse
from django.shortcuts import redirect, render
from django.utils.http import url_has_allowed_host_and_scheme
from django.utils.translation import gettext as _
from django.utils.translation import ngettext
from django.views.decorators.cache import never_cache
from django.views.decorators.debug import sensitive_post_parameters
from django.views.decorators.http import require_POST

from accounts.forms import PasswordForm
from accounts.requests import UserRequest
from games.actions import chips
from games.actions.users import delete_account
from games.history.own_data import own_data
from games.rules.refusal import Refused
from games.views.downloads import download


@never_cache
@login_required
def account(request: UserRequest) -> HttpResponse:
    context = {
        "at_tables": chips.chips_at_tables(request.user),
        "refill": chips.refill_due(request.user, request.user.wallet),
        "sends_mail": settings.SENDS_MAIL,
    }
    return render(request, "games/account.html", context)


@never_cache
@login_required
def data(request: UserRequest) -> StreamingHttpResponse:
    return download(own_data(request.user), f"{request.user.username}.json", "application/json")


@login_required
@sensitive_post_parameters()
def delete(request: UserRequest) -> HttpResponse:
    form = PasswordForm(request.user, request.POST or None)
    if form.is_valid():
        delete_account(request.user)
        logout(request)
        messages.success(request, _("Your account is deleted."))
        return redirect("lobby")
    return render(request, "games/delete_account.html", {"form": form})


@require_POST
@login_required(redirect_field_name=None)  # Coming back here after the login would be a GET.
def refill(request: UserRequest) -> HttpResponse:
    try:
        amount = chips.refill(request.user)
    except Refused as refusal:
        messages.error(request, refusal.translated(_))
    else:
        text = ngettext("You got %(chips)s chip.", "You got %(chips)s chips.", amount)
        messages.success(request, text % {"chips": intcomma(amount)})
    back = request.POST.get("next") or request.GET.get("next", "")
    is_safe = url_has_allowed_host_and_scheme(back, request.get_host(), request.is_secure())
    return HttpResponseRedirect(back) if is_safe else redirect("lobby")
