"""One socket at one table."""

import asyncio
import logging
from contextlib import suppress
from typing import Any

from channels.consumer import get_handler_name
from channels.exceptions import StopConsumer
from channels.generic.websocket import AsyncWebsocketConsumer
from django.db import Error as DatabaseError
from django.utils import translation
from redis import RedisError

from games.actions import chat
from games.actions.change import change
from games.actions.store import load
from games.actions.visits import note_visit
from games.announce.hint import hint_frame
from games.announce.publish import chat_frame, serialise
from games.announce.round_view import Json
from games.live import login, protocol, pulse
from games.live.hub import Socket, hub
from games.live.threads import query, think
from games.models import Event, Table
from games.rules import fields
from games.rules.fields import Fields
from games.rules.refusal import Refused
from games.rules.refusal import gettext_noop as _

logger = logging.getLogger(__name__)

PROTOCOL = 1
OUTAGES = (DatabaseError, RedisError)


class TableConsumer(AsyncWebsocketConsumer):  # type: ignore[misc]
    channel_layer_alias = None  # The hub listens for all of this process's sockets.
    socket: Socket
    writer: asyncio.Task[None] | None = None

    async def __call__(self, *args: Any) -> None:
        try:
            await super().__call__(*args)
        finally:
            if hasattr(self, "socket"):
                await self._part()

    async def dispatch(self, message: dict[str, Any]) -> None:
        # Channels' own goes through one shared thread on every message, where any wait stalls all.
        await getattr(self, get_handler_name(message))(message)

    async def websocket_disconnect(self, message: dict[str, Any]) -> None:
        raise StopConsumer

    async def connect(self) -> None:
        request = login.handshake(self.scope)
        if not login.from_this_site(request):
            await self.close()
            return
        try:
            code = self.scope["url_route"]["kwargs"]["code"]
            self.socket = Socket(code, await query(login.read_login, request))
            await self._greet()
        except (Table.DoesNotExist, *OUTAGES):
            await self.close()

    async def _greet(self) -> None:
        code, user = self.socket.code, self.socket.login.user
        self._post({"type": "hello", "protocol": PROTOCOL, "you": user and user.username})
        await hub.join(self.socket)  # Before reading the table, so that no change falls between.
        await pulse.send_state(code)
        self._post(chat_frame(await query(chat.recent, code), history=True))
        await self.accept()
        self.writer = asyncio.create_task(self._write())
        await self._note(Event.Kind.CONNECTED)

    async def _write(self) -> None:
        with suppress(OSError, RuntimeError):  # The other end has gone.
            await self.close(await self.socket.outbox.deliver(self.send))

    async def _part(self) -> None:
        with suppress(*OUTAGES):
            await hub.leave(self.socket)
        if self.writer:
            self.writer.cancel()
            await self._note(Event.Kind.DISCONNECTED)

    async def _note(self, kind: Event.Kind) -> None:
        if user := self.socket.login.user:
            with suppress(*OUTAGES):
                await query(note_visit, self.socket.code, user.id, kind)

    async def receive(self, text_data: str | None = None, bytes_data: bytes | None = None) -> None:
        if self.socket.outbox.closed:
            return
        message: Fields = {}
        try:
            message = protocol.read_frame(text_data)
            await self._do(message)
        except Refused as refusal:
            self._refuse(refusal, message)
        except OUTAGES as error:
            logger.warning("Table %s is out of reach: %s", self.socket.code, type(error).__name__)
            self._refuse(Refused("unavailable", _("The table is busy. Try again.")), message)

    async def _do(self, message: Fields) -> None:
        code, user = self.socket.code, self.socket.login.user
        if not user:
            raise Refused("signed_out", _("You are only watching. Log in to play."))
        match message.get("do"):
            case "say":
                await query(chat.say, code, user, fields.text(message.get("text"), "text"))
            case "report":
                reported = fields.whole(message.get("message"), "message")
                await query(chat.report, code, user, reported)
                self._post({"type": "reported", "message": reported})
            case "hint":
                turn = fields.text(message.get("turn"), "turn")
                self._post(await think(hint_frame, await query(load, code), user.id, turn))
            case _:
                await query(change, code, protocol.read_command(message, user.id, user.username))

    def _refuse(self, refusal: Refused, message: Fields) -> None:
        with translation.override(self.socket.login.language):
            text = refusal.translated(translation.gettext)
        echo = {"id": message["id"]} if "id" in message else {}
        self._post({"type": "refused", "code": refusal.code, "message": text, **echo})

    def _post(self, frame: Json) -> None:
        self.socket.outbox.post(serialise(frame))
