"""Showing times in the reader's zone, which js/site.js puts in a cookie."""

from functools import cache
from zoneinfo import available_timezones

from django.http import HttpRequest
from django.utils import timezone
from django.utils.deprecation import MiddlewareMixin

known_zones = cache(available_timezones)  # It reads the disk.


class ZoneMiddleware(MiddlewareMixin):
    def process_request(self, request: HttpRequest) -> None:
        if (zone := request.COOKIES.get("zone")) and zone in known_zones():
            timezone.activate(zone)
        else:
            timezone.deactivate()
