from collections.abc import AsyncIterator, Callable, Iterator

from asgiref.sync import sync_to_async
from django.contrib.auth.decorators import login_required
from django.http import HttpRequest, HttpResponseBadRequest, JsonResponse, StreamingHttpResponse
from django.http.response import HttpResponseBase
from django.shortcuts import get_object_or_404
from django.utils.http import content_disposition_header

from accounts.requests import UserRequest
from config.pool import release_connection
from games.history import exports
from games.history.filters import RoundFilter
from games.history.paging import Keys
from games.models import Round


def round_record(request: HttpRequest, code: str, number: int) -> JsonResponse:
    rounds = Round.objects.filter(void=False).select_related("table").defer("table__state")
    return JsonResponse(
        exports.exported(get_object_or_404(rounds, table__code=code, number=number))
    )


@login_required
def history_jsonl(request: UserRequest) -> HttpResponseBase:
    return _download(request, exports.json_lines, "history.jsonl", "application/x-ndjson")


@login_required
def history_csv(request: UserRequest) -> HttpResponseBase:
    return _download(request, exports.csv_lines, "history.csv", "text/csv; charset=utf-8")


def _download(
    request: UserRequest, write: Callable[[Keys, int], Iterator[str]], name: str, kind: str
) -> HttpResponseBase:
    form = RoundFilter(request.user, request.GET)
    if not form.is_valid():
        problems = "\n".join(form.problems)
        return HttpResponseBadRequest(problems, content_type="text/plain; charset=utf-8")
    return StreamingHttpResponse(
        _streamed(write(form.round_ids(), form.user.id)),
        content_type=kind,
        headers={"Content-Disposition": content_disposition_header(True, name)},
    )


async def _streamed(chunks: Iterator[str]) -> AsyncIterator[str]:
    """Django would buffer a sync iterator whole."""
    while (chunk := await _next_chunk(chunks)) is not None:
        yield chunk


@sync_to_async
def _next_chunk(chunks: Iterator[str]) -> str | None:
    try:
        return next(chunks, None)
    finally:
        release_connection()  # A slow download must not keep one from the pool.
