"""One socket at one table."""

import asyncio
import json
from collections.abc import Awaitable, Callable
from contextlib import AsyncExitStack, suppress

from channels.consumer import get_handler_name
from channels.generic.websocket import AsyncWebsocketConsumer
from django.core.handlers.asgi import ASGIRequest
from django.db import Error as DatabaseError
from django.utils import translation
from msgspec import UNSET, Raw

from games.actions import chat
from games.actions.visits import record_visit
from games.frames.base import Frame, serialise
from games.frames.hint import hint_frame
from games.frames.messages import PROTOCOL, Hello, Refusal, Reported
from games.live import changes, failures, heartbeat, limits, login, protocol
from games.live.hub import Socket, hub
from games.live.outbox import Close, Outbox, Send
from games.live.threads import run_db, run_solver
from games.models import Event, Table
from games.rules import fields
from games.rules.fields import Fields, Json
from games.rules.moves import MOVES
from games.rules.refusal import Refused
from games.rules.refusal import gettext_noop as _
from games.store.loading import load

Receive = Callable[[], Awaitable[Json]]

OUT_OF_REACH = Refused("unavailable", _("The table is out of reach. Try again soon."))


def _too_fast() -> Refused:
    return Refused("too_fast", _("You are sending too fast. Wait a moment."))


class TableConsumer(AsyncWebsocketConsumer):  # type: ignore[misc]
    channel_layer_alias = None  # The hub listens for all of this process's sockets.
    socket: Socket
    queue: changes.TableQueue
    language: str

    def __init__(self) -> None:
        super().__init__()
        self.outbox = Outbox()
        self._messages = limits.TokenBucket(limits.BURST, limits.EACH_SECOND)
        self._flood = limits.TokenBucket(limits.FLOOD_BURST, limits.FLOOD_EACH_SECOND)
        self._on_parting = AsyncExitStack()

    async def __call__(self, scope: Json, receive: Receive, send: Send) -> None:
        # Channels' own makes a task for each message, and takes it through one shared thread,
        # where any wait stalls every socket. It also skips `disconnect` after an error.
        self.scope, self.base_send = scope, send
        async with self._on_parting:
            while (message := await receive())["type"] != "websocket.disconnect":
                await getattr(self, get_handler_name(message))(message)

    async def connect(self) -> None:
        request = login.handshake(self.scope)
        if not login.from_this_site(request):
            await self.close()
            return
        code = self.scope["url_route"]["kwargs"]["code"]
        self.queue = changes.queue_at(code)
        self.language = translation.get_language_from_request(request)
        try:
            await self._greet(code, request)
        except Table.DoesNotExist:
            await self.close()
            return
        except Refused as refusal:
            self.outbox.close(Close.TOO_MANY_SOCKETS, self._refused(refusal))
        except Exception as error:
            failures.log(error, code)
            self.outbox.close(Close.TRY_LATER, self._refused(OUT_OF_REACH))
        # Even to turn it away: a browser cannot read why a handshake failed.
        await self.accept()
        self._on_parting.callback(asyncio.create_task(self._write()).cancel)

    async def _greet(self, code: str, request: ASGIRequest) -> None:
        self.socket = Socket(code, await run_db(login.read_login, request), self.outbox)
        user = self.socket.login.user
        place = limits.socket_quota.take(
            user.id if user else None, request.META.get("REMOTE_ADDR", "")
        )
        self._on_parting.callback(limits.socket_quota.free, place)
        self._post(Hello(PROTOCOL, you=user.username if user else None))
        self._on_parting.push_async_callback(self._part)
        await hub.join(self.socket)  # Before reading the table, so that no change falls between.
        await heartbeat.send_state(code)
        await heartbeat.send_chat(code, [self.socket])
        await self._note(Event.Kind.CONNECTED)

    async def _write(self) -> None:
        with suppress(OSError, RuntimeError):  # The other end has gone.
            await self.close(await self.outbox.deliver(self.base_send))

    async def _part(self) -> None:
        await hub.leave(self.socket)
        await self._note(Event.Kind.DISCONNECTED)

    async def _note(self, kind: Event.Kind) -> None:
        if user := self.socket.login.user:
            with suppress(DatabaseError):
                await run_db(record_visit, self.socket.code, user.id, kind)

    async def receive(self, text_data: str | None = None, bytes_data: bytes | None = None) -> None:
        if self.outbox.closed:
            return
        allowed = self._messages.take()
        if not allowed and not self._flood.take():
            self.outbox.close(Close.FLOODING, self._refused(_too_fast()))
            return
        message: Fields = {}
        try:
            message = protocol.read_frame(text_data)
            if not allowed:
                raise _too_fast()
            await self._do(message)
        except Refused as refusal:
            self.outbox.post(self._refused(refusal, message))
            await asyncio.sleep(0)  # However many more it has sent, others get their turn.
        except Exception as error:
            failures.log(error, self.socket.code)
            self.outbox.post(self._refused(failures.refusal(error), message))

    async def _do(self, message: Fields) -> None:
        code, user = self.socket.code, self.socket.login.user
        if not user:
            raise Refused("signed_out", _("You are only watching. Log in to play."))
        match message.get("do"):
            case "say":
                await run_db(chat.say, code, user, fields.text(message.get("text"), "text"))
            case "report":
                reported = fields.integer(message.get("message"), "message")
                await run_db(chat.report, code, user, reported)
                self._post(Reported(reported))
            case "hint":
                turn = fields.text(message.get("turn"), "turn")
                self._post(await run_solver(hint_frame, await run_db(load, code), user.id, turn))
            case _:
                await self.queue.change(protocol.read_command(message, user.id, user.username))
                if message["do"] in (*MOVES, "ready"):
                    self._messages.give(limits.MOVE_EARNS)

    def _refused(self, refusal: Refused, message: Fields | None = None) -> str:
        with translation.override(self.language):
            text = refusal.translated(translation.gettext)
        # Encoded apart, as an `id` may be a lone surrogate or a huge number, which msgspec refuses.
        id = Raw(json.dumps(message["id"])) if message and "id" in message else UNSET
        return serialise(Refusal(refusal.code, text, id))

    def _post(self, frame: Frame) -> None:
        self.outbox.post(serialise(frame))
