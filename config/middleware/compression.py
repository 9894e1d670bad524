"""Compressing pages.

Against BREACH, Django pads each page at random and masks its CSRF token afresh, and the login
cookie, being SameSite, goes with none of the requests that another site's script can make.
"""

from collections.abc import Callable
from dataclasses import dataclass

from django.http import HttpRequest, HttpResponseBase
from django.middleware.gzip import GZipMiddleware


@dataclass
class CompressionMiddleware:
    get_response: Callable[[HttpRequest], HttpResponseBase]

    def __call__(self, request: HttpRequest) -> HttpResponseBase:
        response = self.get_response(request)
        # Django gives each chunk of a stream its own header, and browsers read only the first.
        if response.streaming:
            return response
        return GZipMiddleware(self.get_response).process_response(request, response)
