from collections.abc import Callable, Iterator

from django.contrib.auth.decorators import login_required
from django.core.exceptions import PermissionDenied
from django.http import HttpRequest, HttpResponseBadRequest, JsonResponse
from django.http.response import HttpResponseBase
from django.shortcuts import get_object_or_404
from django.utils.translation import gettext

from accounts.requests import UserRequest
from games.history import exports
from games.history.filters import RoundFilter
from games.history.paging import Keys
from games.models import Round, Table
from games.views.downloads import download


def round_record(request: HttpRequest, code: str, number: int) -> JsonResponse:
    rounds = Round.objects.filter(void=False).select_related("table").defer("table__state")
    return JsonResponse(
        exports.exported(get_object_or_404(rounds, table__code=code, number=number))
    )


@login_required
def history_jsonl(request: UserRequest) -> HttpResponseBase:
    return _export(request, exports.json_lines, "history.jsonl", "application/x-ndjson")


@login_required
def history_csv(request: UserRequest) -> HttpResponseBase:
    return _export(request, exports.csv_lines, "history.csv", "text/csv; charset=utf-8")


@login_required
def table_csv(request: UserRequest, code: str) -> HttpResponseBase:
    table = get_object_or_404(Table.objects.defer("state"), code=code)
    if not table.has_had(request.user):
        raise PermissionDenied(gettext("Only a table's host and players can download its rounds."))
    return download(exports.table_csv_lines(table), "rounds.csv", "text/csv; charset=utf-8")


def _export(
    request: UserRequest, write: Callable[[Keys, int], Iterator[str]], name: str, kind: str
) -> HttpResponseBase:
    form = RoundFilter(request.user, request.GET)
    if not form.is_valid():
        problems = "\n".join(form.error_lines)
        return HttpResponseBadRequest(problems, content_type="text/plain; charset=utf-8")
    return download(write(form.round_ids(), form.user.id), name, kind)
