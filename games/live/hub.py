"""This process's sockets, by group."""

import asyncio
from collections.abc import Iterable
from dataclasses import dataclass, field
from uuid import uuid4

from channels.layers import get_channel_layer
from msgspec import json

from accounts.sockets import user_group
from games.actions.chat import RECENT
from games.frames.messages import Chat
from games.frames.publish import table_group
from games.live.login import Login
from games.live.outbox import Close, Outbox
from games.live.subscription import Event, Subscription


@dataclass(eq=False)
class Socket:
    code: str
    login: Login
    outbox: Outbox
    token: str = field(default_factory=lambda: uuid4().hex)
    presence: str = ""  # The last such frame that it was sent.
    chat: list[int] = field(default_factory=list)  # The latest messages that it was sent.

    @property
    def visit(self) -> str:
        return f"{self.login.user or ''}|{self.token}"

    @property
    def groups(self) -> list[str]:
        user = self.login.user
        return [table_group(self.code), *([user_group(user.id)] if user else [])]

    def post_chat(self, frame: Chat, text: str) -> None:
        kept = [] if frame.history else self.chat
        self.chat = sorted({*kept, *(message.id for message in frame.messages)})[-RECENT:]
        self.outbox.post(text)


class Hub:
    def __init__(self) -> None:
        self.sockets: set[Socket] = set()
        self.came_or_went: set[Socket] = set()  # Since presence was last renewed.
        self._groups: dict[str, set[Socket]] = {}
        self.subscription = Subscription(self._groups, self._deliver)

    def at(self, code: str) -> set[Socket]:
        sockets = self._groups.get(table_group(code), ())
        return {socket for socket in sockets if not socket.outbox.closed}

    async def join(self, socket: Socket) -> None:
        self.sockets.add(socket)
        self.came_or_went.add(socket)
        for group in socket.groups:
            self._groups.setdefault(group, set()).add(socket)
        for group in socket.groups:
            await self.subscription.update(group)

    async def leave(self, socket: Socket) -> None:
        self.sockets.remove(socket)
        self.came_or_went.add(socket)
        for group in socket.groups:
            self._groups[group].remove(socket)
            if not self._groups[group]:
                del self._groups[group]
        for group in socket.groups:
            if group not in self._groups:
                await self.subscription.update(group)

    async def announce(self, events: Iterable[Event]) -> None:
        """Of changes that are committed. The sockets here get them first, without Redis."""
        by_group = {event["group"]: event for event in events}
        for event in by_group.values():
            self._deliver(event)
        await asyncio.sleep(0)
        await get_channel_layer().send_to_others(by_group)

    def _deliver(self, event: Event) -> None:
        sockets = self._groups.get(event["group"], ())
        match event["type"]:
            case "chat":
                frame = json.decode(event["text"], type=Chat)
                for socket in sockets:
                    socket.post_chat(frame, event["text"])
            case "signed_out":
                for socket in sockets:
                    if event["session_key"] in (None, socket.login.session_key):
                        socket.outbox.close(Close.SIGNED_OUT)
            case _:
                for socket in sockets:
                    socket.outbox.post(event["text"], event["version"])


hub = Hub()
