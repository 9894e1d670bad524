"""What every socket has, at a table or in the lobby: a login, a quota and an outbox."""

import asyncio
import json
import time
from collections.abc import Awaitable, Callable
from contextlib import ExitStack, suppress
from dataclasses import dataclass

from channels.consumer import get_handler_name
from channels.generic.websocket import AsyncWebsocketConsumer
from django.core.exceptions import ObjectDoesNotExist
from django.core.handlers.asgi import ASGIRequest
from django.utils import translation
from msgspec import UNSET, Raw

from accounts.sockets import SignedOut, user_channel
from accounts.tokens import InvalidToken
from config.broadcast.hub import hub
from config.queues import Client, Shed
from games.frames.base import serialise
from games.frames.messages import Refusal
from games.live import failures, limits, login
from games.live.outbox import Close, Outbox, Send
from games.live.threads import run_db
from games.rules.fields import Fields, Json
from games.rules.refusal import Refused
from games.rules.refusal import gettext_noop as _

Receive = Callable[[], Awaitable[Json]]


@dataclass(eq=False)
class Socket:
    login: login.Login
    outbox: Outbox
    line: Json  # The connection's ASGI state, where `launcher.web` notes each pong.

    @property
    def heard_at(self) -> float:
        return float(self.line["heard_at"])

    def hear(self) -> None:
        self.line["heard_at"] = time.time()


class SiteConsumer(AsyncWebsocketConsumer):  # type: ignore[misc]
    channel_layer_alias = None  # The hub listens for all of this process's sockets.
    quota: limits.SocketQuota
    language: str
    client: Client

    def __init__(self) -> None:
        super().__init__()
        self.outbox = Outbox()
        self.on_close = ExitStack()

    async def __call__(self, scope: Json, receive: Receive, send: Send) -> None:
        # Channels' own makes a task for each message, and takes it through one shared thread,
        # where any wait stalls every socket. It also skips `disconnect` after an error.
        self.scope, self.base_send = scope, send
        with self.on_close:
            while (message := await receive())["type"] != "websocket.disconnect":
                await getattr(self, get_handler_name(message))(message)

    async def greet(self, who: login.Login) -> None:
        """Start listening, and post the first frames."""
        raise NotImplementedError

    async def connect(self) -> None:
        request = login.handshake(self.scope)
        if not login.from_this_site(request):
            await self.close()
            return
        self.language = translation.get_language_from_request(request)
        self.client = Client.of(request)
        try:
            async with limits.HANDSHAKES.admit(self.client):
                await self.greet(await self._admit(request))
        except ObjectDoesNotExist:
            await self.close()
            return
        except InvalidToken:
            text = _("That token is wrong, or has been revoked. Make a new one.")
            self.outbox.close(Close.SIGNED_OUT, self.refused(Refused("signed_out", text)))
        except Shed as shed:
            code = Close.FLOODING if shed.is_own else Close.TRY_LATER
            self.outbox.close(code, self.refused(limits.refusal(shed)))
        except Refused as refusal:
            self.outbox.close(Close.TOO_MANY_SOCKETS, self.refused(refusal))
        except Exception as error:
            failures.log(error, self.scope["url_route"]["kwargs"].get("code"))
            self.outbox.close(Close.TRY_LATER, self.refused(failures.OUT_OF_REACH))
        # Even to turn it away: a browser cannot read why a handshake failed.
        await self.accept()
        self.on_close.callback(asyncio.create_task(self._write()).cancel)

    def refused(self, refusal: Refused, message: Fields | None = None) -> str:
        with translation.override(self.language):
            text = refusal.translated(translation.gettext)
        # Encoded apart, as an `id` may be a lone surrogate or a huge number, which msgspec refuses.
        id = Raw(json.dumps(message["id"])) if message and "id" in message else UNSET
        return serialise(Refusal(refusal.code, text, id))

    async def _admit(self, request: ASGIRequest) -> login.Login:
        who = await run_db(login.read_login, request)
        user = who.user.id if who.user else None
        holder = self.quota.take(user, request.META.get("REMOTE_ADDR", ""))
        self.on_close.callback(self.quota.free, holder)

        def close_if_ended(event: SignedOut) -> None:
            if event.login_key in (None, who.key):
                self.outbox.close(Close.SIGNED_OUT)

        if user:
            hub.add(user_channel(user), close_if_ended)
            self.on_close.callback(hub.remove, user_channel(user), close_if_ended)
        return who

    async def _write(self) -> None:
        with suppress(OSError, RuntimeError):  # The other end has gone.
            await self.close(await self.outbox.deliver(self.base_send))
