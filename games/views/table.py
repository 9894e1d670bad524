from typing import Any

from django.http import Http404, HttpRequest, HttpResponse


def table(request: HttpRequest, **kwargs: Any) -> HttpResponse:
    raise Http404


def rematch(request: HttpRequest, **kwargs: Any) -> HttpResponse:
    raise Http404


def play_now(request: HttpRequest, **kwargs: Any) -> HttpResponse:
    raise Http404


def balance(request: HttpRequest, **kwargs: Any) -> HttpResponse:
    raise Http404
