"""The new-table form. With `?rematch=<code>`, it makes that match's rematch."""

import re
from collections.abc import Callable
from functools import partial

from django.contrib import messages
from django.contrib.auth.decorators import login_required
from django.http import Http404, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.utils.translation import gettext

from accounts.requests import UserRequest
from games.actions import rematches
from games.forms.new_table import NewTableForm
from games.forms.new_table_page import page
from games.forms.rematch import RematchForm, same_game
from games.models import Table, Variant
from games.models.table import CODE_PATTERN
from games.rules.refusal import Refused
from games.views.table import sit_at

FormMaker = Callable[[dict[str, str]], NewTableForm]


@login_required
def new_table(request: UserRequest) -> HttpResponse:
    """A query string fills the form in, which is also how its script asks for a new preview."""
    if code := request.GET.get("rematch"):
        return _change_the_game(request, code)
    make_form = partial(NewTableForm, request.user)
    form = make_form(request.POST.dict())
    if _is_ready(request, form):
        try:
            table = form.save()
        except Refused as refusal:
            form.add_error(None, refusal.translated(gettext))
        else:
            return _go_to(request, table)
    return _render(request, form, make_form, request.GET.dict())


def _change_the_game(request: UserRequest, code: str) -> HttpResponse:
    if not re.fullmatch(CODE_PATTERN, code):
        raise Http404
    old = get_object_or_404(Table, code=code)
    make_form = partial(RematchForm, request.user, old=old)
    form = make_form(request.POST.dict())
    try:
        rematches.check_may_ask(old.table_state, request.user)
        if _is_ready(request, form):
            choice = form.cleaned_data["variant"], form.terms()
            table = rematches.rematch(code, request.user, choice)
            if rematches.play_alike(table.table_state.terms, choice[1]):
                return _go_to(request, table)
            return _too_late(request, table)
    except Refused as refusal:
        messages.error(request, refusal.translated(gettext))
        return redirect(old)
    if old.table_state.rematch:
        return _too_late(request, old.rematch)
    query = request.GET.dict()
    return _render(request, form, make_form, query if "variant" in query else same_game(old), old)


def _is_ready(request: UserRequest, form: NewTableForm) -> bool:
    return request.method == "POST" and "preview" not in request.POST and form.is_valid()


def _go_to(request: UserRequest, table: Table) -> HttpResponse:
    return sit_at(request, table) if request.POST.get("sit") else redirect(table)


def _too_late(request: UserRequest, table: Table) -> HttpResponse:
    if table.made_by == request.user:
        text = gettext("You had already made the rematch, so its game stays as you chose it then.")
    else:
        text = gettext("%(name)s made the rematch first, so it has their game, not yours.")
    messages.warning(request, text % {"name": table.made_by})
    return redirect(table)


def _render(
    request: UserRequest,
    posted: NewTableForm,
    make_form: FormMaker,
    query: dict[str, str],
    old: Table | None = None,
) -> HttpResponse:
    context: dict[str, object] = {"old": old}
    if variants := list(Variant.objects.offered()):
        given = request.POST.dict() if request.method == "POST" else query
        if given.get("variant") not in [variant.slug for variant in variants]:
            given["variant"] = variants[0].slug
        draft = make_form(given)
        form = posted if request.method == "POST" else draft
        context |= {"form": form, "page": page(form, draft, variants)}
    return render(request, "games/new_table.html", context)
