"""Showing times in the reader's zone, which js/site.js puts in a cookie."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import cache
from zoneinfo import available_timezones

from django.http import HttpRequest, HttpResponse
from django.utils import timezone

known_zones = cache(available_timezones)  # It reads the disk.


@dataclass
class ZoneMiddleware:
    get_response: Callable[[HttpRequest], HttpResponse]

    def __call__(self, request: HttpRequest) -> HttpResponse:
        zone = request.COOKIES.get("zone")
        with timezone.override(zone if zone in known_zones() else None):
            return self.get_response(request)
