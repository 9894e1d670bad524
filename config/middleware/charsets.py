"""Refusing requests that are not in UTF-8, before Django reads them.

Django decodes a query string and a form with whichever of Python's codecs the request names. Some
of those raise, and others give lone surrogates, which neither Postgres nor a page can hold.
"""

import re
from collections.abc import Awaitable, Callable
from dataclasses import dataclass

from config.middleware.body_limit import Message, Receive, Send, refuse

# The second is a parameter that has an encoding of its own, as in `name*=latin-1''value`.
OTHER_CHARSET = re.compile(rb'charset\s*=(?!"?utf-?8"?\s*(;|$))|\*\s*=', re.IGNORECASE)


@dataclass
class OnlyUtf8:
    application: Callable[..., Awaitable[None]]

    async def __call__(self, scope: Message, receive: Receive, send: Send) -> None:
        content_types = (value for name, value in scope["headers"] if name == b"content-type")
        if OTHER_CHARSET.search(b",".join(content_types)):
            await refuse(scope, receive, send, 415, "not_utf8", "Send text as UTF-8.")
        else:
            await self.application(scope, receive, send)
