from django.contrib.auth.decorators import login_required
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, render

from accounts.requests import UserRequest
from games.history import rounds
from games.history.filters import MatchFilter, RoundFilter
from games.history.matches import matches_page
from games.history.paging import Paging
from games.history.table_accounts import MAX_ACCOUNTS, accounts
from games.models import Table


@login_required
def history(request: UserRequest) -> HttpResponse:
    form = RoundFilter(request.user, request.GET)
    page = form.is_valid() and rounds.history_page(form)
    return render_page(request, "history/rounds.html", form, page=page)


@login_required
def matches(request: UserRequest) -> HttpResponse:
    form = MatchFilter(request.user, request.GET)
    page = form.is_valid() and matches_page(form)
    return render_page(request, "history/matches.html", form, page=page)


def table_history(request: HttpRequest, code: str) -> HttpResponse:
    table = get_object_or_404(Table.objects.defer("state"), code=code)
    form = Paging(request.GET)
    page = form.is_valid() and rounds.table_page(table, form, request.user.pk)
    summary = {"accounts": accounts(table, request.user.pk), "max_accounts": MAX_ACCOUNTS}
    summary["tables"] = [table]
    summary["may_download"] = request.user.is_authenticated and table.has_had(request.user)
    return render_page(request, "history/table.html", form, page=page, table=table, **summary)


def render_page(request: HttpRequest, template: str, form: Paging, **more: object) -> HttpResponse:
    return render(request, template, {"form": form, **more}, status=400 if form.errors else 200)
