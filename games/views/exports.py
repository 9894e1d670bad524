from typing import Any

from django.http import Http404, HttpRequest, HttpResponse


def round_record(request: HttpRequest, **kwargs: Any) -> HttpResponse:
    raise Http404


def history_jsonl(request: HttpRequest, **kwargs: Any) -> HttpResponse:
    raise Http404


def history_csv(request: HttpRequest, **kwargs: Any) -> HttpResponse:
    raise Http404
