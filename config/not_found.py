"""The 404 page, except for a link that took in the punctuation after it, as in a messenger."""

from itertools import takewhile

from django.http import HttpRequest, HttpResponse, HttpResponseRedirect
from django.urls import is_valid_path
from django.utils.encoding import escape_uri_path
from django.views import defaults

from accounts.text import is_blank


def not_found(request: HttpRequest, exception: Exception) -> HttpResponse:
    if request.method in ("GET", "HEAD") and (path := _intended_path(request.path)):
        return HttpResponseRedirect(escape_uri_path(path))
    return defaults.page_not_found(request, exception)


def _intended_path(path: str) -> str | None:
    tail = "".join(takewhile(lambda char: not char.isalnum() or is_blank(char), reversed(path)))
    if not tail.strip("/"):
        return None
    stem = path[: -len(tail)]
    return next((each for each in (f"{stem}/", stem) if is_valid_path(each)), None)
