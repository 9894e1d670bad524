from django.core.cache import cache
from django.db import Error, connection
from django.http import HttpRequest, HttpResponse
from django.views.decorators.cache import never_cache
from redis import RedisError


@never_cache
def health(request: HttpRequest) -> HttpResponse:
    try:
        connection.ensure_connection()  # The pool checks a connection before it lends it.
        cache.get("health")
    except Error:
        return _answer("Postgres does not answer.", 503)
    except RedisError:
        return _answer("Redis does not answer.", 503)
    return _answer("OK", 200)


def _answer(text: str, status: int) -> HttpResponse:
    return HttpResponse(f"{text}\n", content_type="text/plain", status=status)
