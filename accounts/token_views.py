from django.contrib import messages
from django.contrib.auth.decorators import login_required
from django.core.exceptions import ValidationError
from django.http import HttpResponse
from django.shortcuts import redirect, render
from django.utils.translation import gettext as _
from django.views.decorators.debug import sensitive_variables
from django.views.decorators.http import require_POST

from accounts import tokens
from accounts.forms import TokenForm
from accounts.requests import UserRequest


@login_required
@sensitive_variables()
def token_list(request: UserRequest) -> HttpResponse:
    """No redirect follows a post, since the secret would have to be stored on the way."""
    if request.user.is_guest:
        return render(request, "account/tokens.html", status=403)
    form, secret = TokenForm(request.POST if request.method == "POST" else None), ""
    if form.is_valid():
        try:
            form, secret = TokenForm(), tokens.make(request.user, form.cleaned_data["name"])
        except ValidationError as error:
            form.add_error(None, error)
    context = {"form": form, "secret": secret, "tokens": request.user.tokens.order_by("-id")}
    return render(request, "account/tokens.html", context)


@require_POST
@login_required
def revoke(request: UserRequest, number: int) -> HttpResponse:
    if token := request.user.tokens.filter(id=number).first():  # Else another tab was first.
        tokens.revoke(token)
        messages.success(request, _("“%(name)s” is revoked.") % {"name": token.name})
    return redirect("account_tokens")
