"""A cap on request bodies, which Django would otherwise spool whatever their size."""

import asyncio
import json
from collections.abc import Awaitable, Callable
from contextlib import suppress
from dataclasses import dataclass
from typing import Any

MAX_BYTES = 256 * 1024
LINGER_SECONDS = 5
TOO_LARGE = f"A request may have {MAX_BYTES // 1024} KB in its body."

Message = dict[str, Any]
Receive = Callable[[], Awaitable[Message]]
Send = Callable[[Any], Awaitable[None]]


@dataclass
class BodyLimit:
    application: Callable[..., Awaitable[None]]

    async def __call__(self, scope: Message, receive: Receive, send: Send) -> None:
        if int(dict(scope["headers"]).get(b"content-length", 0)) > MAX_BYTES:
            await refuse(scope, receive, send, 413, "too_large", TOO_LARGE)
            return
        size = 0

        async def receive_within_limit() -> Message:
            nonlocal size
            message = await receive()
            size += len(message.get("body", b""))
            if size <= MAX_BYTES:
                return message
            await refuse(scope, receive, send, 413, "too_large", TOO_LARGE)
            return {"type": "http.disconnect"}  # Django drops the request.

        await self.application(scope, receive_within_limit, send)


async def refuse(
    scope: Message, receive: Receive, send: Send, status: int, code: str, text: str
) -> None:
    kind, body = b"text/plain", text
    if scope["path"].startswith("/api/"):
        kind, body = b"application/json", json.dumps({"code": code, "message": text})
    content = f"{body}\n".encode()
    length = b"%d" % len(content)
    headers = [(b"content-type", kind), (b"content-length", length), (b"connection", b"close")]
    await send({"type": "http.response.start", "status": status, "headers": headers})
    await send({"type": "http.response.body", "body": content, "more_body": True})
    # A lingering close: with its upload unread, the client would get a reset and not this answer.
    with suppress(TimeoutError):
        async with asyncio.timeout(LINGER_SECONDS):
            while (await receive()).get("more_body"):
                pass
    await send({"type": "http.response.body"})
