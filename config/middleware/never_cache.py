"""Keeping whatever depends on who is logged in out of every cache, the browser's included."""

from collections.abc import Callable
from dataclasses import dataclass

from django.http import HttpRequest, HttpResponse
from django.utils.cache import add_never_cache_headers


@dataclass
class NeverCacheMiddleware:
    get_response: Callable[[HttpRequest], HttpResponse]

    def __call__(self, request: HttpRequest) -> HttpResponse:
        response = self.get_response(request)
        if request.session.accessed:  # As it is by any use of `request.user`.
            add_never_cache_headers(response)
        return response
