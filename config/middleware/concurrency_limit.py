"""Letting only a few pages be worked on at once, so that a rush of them leaves room for the tables.

Under ASGI every request gets a thread of its own, and each would take a pooled connection and a
share of the interpreter. The rest wait here instead, holding nothing.
"""

import asyncio
from collections.abc import Callable
from typing import Any

from asgiref.sync import iscoroutinefunction
from django.http import HttpRequest
from django.utils.decorators import sync_and_async_middleware

PAGES = 4
PASSWORD_FORMS = 1  # Hashing a password takes a whole core.

Handler = Callable[[HttpRequest], Any]


@sync_and_async_middleware
def concurrency_limit(get_response: Handler) -> Handler:
    if not iscoroutinefunction(get_response):
        return get_response  # Django's test client.
    pages, password_forms = asyncio.Semaphore(PAGES), asyncio.Semaphore(PASSWORD_FORMS)

    async def middleware(request: HttpRequest) -> Any:
        if request.path == "/health":
            return await get_response(request)
        has_password = request.method == "POST" and request.path.startswith("/accounts/")
        async with password_forms if has_password else pages:
            return await get_response(request)

    return middleware
