"""Error pages that do not use up the pool.

Under ASGI, Django renders them on a spare thread. That thread takes a connection of its own, for
the masthead, and nothing ever gives it back.
"""

from collections.abc import Callable

from django.http import HttpRequest, HttpResponse
from django.utils.deprecation import MiddlewareMixin

from config.pool import release_connection

Handler = Callable[[HttpRequest, Exception], HttpResponse]


def with_connection_released(handler: Handler) -> Handler:
    def handle(request: HttpRequest, exception: Exception) -> HttpResponse:
        try:
            return handler(request, exception)
        finally:
            release_connection()

    return handle


class ReleaseConnectionMiddleware(MiddlewareMixin):
    """A burst of failed views would otherwise hold every connection, each waiting for a second."""

    def process_exception(self, request: HttpRequest, exception: Exception) -> None:
        release_connection()
