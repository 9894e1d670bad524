from django.contrib import messages
from django.contrib.auth.decorators import login_required
from django.contrib.humanize.templatetags.humanize import intcomma
from django.http import HttpResponse, HttpResponseRedirect, JsonResponse
from django.shortcuts import redirect
from django.utils.http import url_has_allowed_host_and_scheme
from django.utils.translation import ngettext
from django.views.decorators.http import require_POST

from accounts.requests import UserRequest
from games.actions import chips
from games.history.paging import Paging
from games.history.statement import statement_page
from games.views.history import render_page
from games.views.refusals import showing_refusal


@login_required
def statement(request: UserRequest) -> HttpResponse:
    user, form = request.user, Paging(request.GET)
    return render_page(
        request,
        "history/statement.html",
        form,
        page=form.is_valid() and statement_page(user.wallet, form),
        at_tables=chips.chips_at_tables(user),
    )


@login_required
def balance(request: UserRequest) -> HttpResponse:
    return JsonResponse({"balance": request.user.wallet.balance})


@require_POST
@login_required(redirect_field_name=None)  # Coming back here after the login would be a GET.
def refill(request: UserRequest) -> HttpResponse:
    with showing_refusal(request):
        amount = chips.refill(request.user)
        text = ngettext("You got %(chips)s chip.", "You got %(chips)s chips.", amount)
        messages.success(request, text % {"chips": intcomma(amount)})
    back = request.POST.get("next") or request.GET.get("next", "")
    is_safe = url_has_allowed_host_and_scheme(back, request.get_host(), request.is_secure())
    return HttpResponseRedirect(back) if is_safe else redirect("lobby")
