from collections.abc import Callable, Iterator

from django.contrib.auth.decorators import login_required
from django.http import HttpRequest, HttpResponseBadRequest, JsonResponse
from django.http.response import HttpResponseBase
from django.shortcuts import get_object_or_404

from accounts.requests import UserRequest
from games.history import exports
from games.history.filters import RoundFilter
from games.history.paging import Keys
from games.models import Round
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


def _export(
    request: UserRequest, write: Callable[[Keys, int], Iterator[str]], name: str, kind: str
) -> HttpResponseBase:
    form = RoundFilter(request.user, request.GET)
    if not form.is_valid():
        problems = "\n".join(form.error_lines)
        return HttpResponseBadRequest(problems, content_type="text/plain; charset=utf-8")
    return download(write(form.round_ids(), form.user.id), name, kind)
