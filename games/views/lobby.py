from typing import Any

from django.http import Http404, HttpRequest, HttpResponse


def lobby(request: HttpRequest, **kwargs: Any) -> HttpResponse:
    raise Http404


def tables(request: HttpRequest, **kwargs: Any) -> HttpResponse:
    raise Http404
