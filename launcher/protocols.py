"""Uvicorn's two protocols, each with what ASGI gives an application no way to do."""

import asyncio
import time

from uvicorn.protocols.http.httptools_impl import HttpToolsProtocol
from uvicorn.protocols.websockets.websockets_sansio_impl import WebSocketsSansIOProtocol
from websockets.frames import Frame

SILENT_SECONDS = 20  # For a connection to send the whole of a request.


class HttpProtocol(HttpToolsProtocol):
    """Uvicorn's own holds a connection for ever if it sends nothing, or half of a request."""

    _request_timer: asyncio.TimerHandle | None = None

    def connection_made(self, transport: asyncio.Transport) -> None:  # type: ignore[override]
        super().connection_made(transport)
        self._expect_a_request()

    def data_received(self, data: bytes) -> None:
        self._expect_a_request()
        super().data_received(data)

    def on_message_begin(self) -> None:
        self._expect_a_request()  # It may have come in one packet with the end of the last.
        super().on_message_begin()

    def on_message_complete(self) -> None:
        self._stop_expecting()
        super().on_message_complete()

    def handle_websocket_upgrade(self) -> None:
        self._stop_expecting()
        super().handle_websocket_upgrade()

    def connection_lost(self, exc: Exception | None) -> None:
        self._stop_expecting()
        super().connection_lost(exc)

    def _expect_a_request(self) -> None:
        if not self._request_timer:
            self._request_timer = self.loop.call_later(SILENT_SECONDS, self.transport.close)

    def _stop_expecting(self) -> None:
        if self._request_timer:
            self._request_timer.cancel()
            self._request_timer = None


class WebSocketProtocol(WebSocketsSansIOProtocol):
    def handle_pong(self, event: Frame) -> None:
        """ASGI has no message for a pong, and it is the only sign of life from an idle player."""
        if self.handshake_complete:
            self.scope["state"]["heard_at"] = time.time()
        super().handle_pong(event)
