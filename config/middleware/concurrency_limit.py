"""A limit on concurrent page requests, so that a burst of them leaves room for the tables.

Under ASGI every request gets a thread of its own, and each would take a pooled connection and a
share of the interpreter. The rest wait here instead, holding nothing.
"""

import asyncio
from collections.abc import Callable
from typing import Any

from django.http import HttpRequest
from django.utils.decorators import async_only_middleware

MAX_PAGES = 4
MAX_PASSWORD_FORMS = 1  # Hashing a password takes a whole core.

Handler = Callable[[HttpRequest], Any]


@async_only_middleware
def concurrency_limit(get_response: Handler) -> Handler:
    pages, password_forms = asyncio.Semaphore(MAX_PAGES), asyncio.Semaphore(MAX_PASSWORD_FORMS)

    async def middleware(request: HttpRequest) -> Any:
        if request.path == "/health":
            return await get_response(request)
        has_password = request.method == "POST" and request.path.startswith("/accounts/")
        async with password_forms if has_password else pages:
            return await get_response(request)

    return middleware
