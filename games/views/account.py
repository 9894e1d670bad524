from typing import Any

from django.http import Http404, HttpRequest, HttpResponse


def account(request: HttpRequest, **kwargs: Any) -> HttpResponse:
    raise Http404


def download(request: HttpRequest, **kwargs: Any) -> HttpResponse:
    raise Http404


def delete(request: HttpRequest, **kwargs: Any) -> HttpResponse:
    raise Http404


def refill(request: HttpRequest, **kwargs: Any) -> HttpResponse:
    raise Http404
