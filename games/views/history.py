from typing import Any

from django.http import Http404, HttpRequest, HttpResponse


def history(request: HttpRequest, **kwargs: Any) -> HttpResponse:
    raise Http404


def matches(request: HttpRequest, **kwargs: Any) -> HttpResponse:
    raise Http404


def table_history(request: HttpRequest, **kwargs: Any) -> HttpResponse:
    raise Http404
