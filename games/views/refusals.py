from collections.abc import Iterator
from contextlib import contextmanager

from django.contrib import messages
from django.http import HttpRequest
from django.utils.translation import gettext

from games.rules.refusal import Refused


@contextmanager
def showing_refusal(request: HttpRequest) -> Iterator[None]:
    """A refusal ends the block, and is shown at the top of the page that follows."""
    try:
        yield
    except Refused as refusal:
        messages.error(request, refusal.translated(gettext))
