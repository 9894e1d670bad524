from typing import Any

from django.http import Http404, HttpRequest, HttpResponse


def profile(request: HttpRequest, **kwargs: Any) -> HttpResponse:
    raise Http404


def leaders(request: HttpRequest, **kwargs: Any) -> HttpResponse:
    raise Http404
