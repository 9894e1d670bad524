"""A cap on request bodies, which Django would otherwise spool whatever their size."""

from collections.abc import Awaitable, Callable
from dataclasses import dataclass
from typing import Any

MAX_BYTES = 256 * 1024

Message = dict[str, Any]
Receive = Callable[[], Awaitable[Message]]
Send = Callable[[Any], Awaitable[None]]


@dataclass
class BodyLimit:
    application: Callable[..., Awaitable[None]]

    async def __call__(self, scope: Message, receive: Receive, send: Send) -> None:
        if int(dict(scope["headers"]).get(b"content-length", 0)) > MAX_BYTES:
            await _refuse(send)
            return
        size = 0

        async def receive_within_limit() -> Message:
            nonlocal size
            message = await receive()
            size += len(message.get("body", b""))
            if size <= MAX_BYTES:
                return message
            await _refuse(send)
            return {"type": "http.disconnect"}  # Django drops the request.

        await self.application(scope, receive_within_limit, send)


async def _refuse(send: Send) -> None:
    headers = [(b"content-type", b"text/plain"), (b"connection", b"close")]
    await send({"type": "http.response.start", "status": 413, "headers": headers})
    body = f"A request may have {MAX_BYTES // 1024} KB in its body.\n"
    await send({"type": "http.response.body", "body": body.encode()})
