"""This process's sockets, by group. It has one channel on the layer, however many they are."""

import asyncio
from dataclasses import dataclass, field
from typing import Any
from uuid import uuid4

from channels.layers import get_channel_layer

from accounts.sockets import user_group
from games.announce.publish import table_group
from games.live.login import Login
from games.live.outbox import Close, Outbox


@dataclass(eq=False)
class Socket:
    code: str
    login: Login
    outbox: Outbox = field(default_factory=Outbox)
    token: str = field(default_factory=lambda: uuid4().hex)
    presence: str = ""  # The last such frame that it was sent.

    @property
    def visit(self) -> str:
        return f"{self.login.user or ''}|{self.token}"

    @property
    def groups(self) -> list[str]:
        user = self.login.user
        return [table_group(self.code), *([user_group(user.id)] if user else [])]


class Hub:
    def __init__(self) -> None:
        self.sockets: set[Socket] = set()
        self.came_or_went: set[Socket] = set()  # Since presence was last renewed.
        self._groups: dict[str, set[Socket]] = {}
        self._channel = ""
        self._listener: asyncio.Task[None] | None = None
        self._subscribing = asyncio.Lock()

    def at(self, code: str) -> set[Socket]:
        return self._groups.get(table_group(code), set())

    async def join(self, socket: Socket) -> None:
        layer = get_channel_layer()
        async with self._subscribing:
            if not self._listener:
                self._channel = await layer.new_channel()
                self._listener = asyncio.create_task(self._listen())
            self.sockets.add(socket)
            self.came_or_went.add(socket)
            for group in socket.groups:
                self._groups.setdefault(group, set()).add(socket)
                await layer.group_add(group, self._channel)

    async def leave(self, socket: Socket) -> None:
        self.sockets.discard(socket)
        self.came_or_went.add(socket)
        async with self._subscribing:
            for group in socket.groups:
                self._groups.get(group, set()).discard(socket)
            emptied = [group for group in socket.groups if not self._groups.get(group)]
            for group in emptied:
                self._groups.pop(group, None)
            for group in emptied:
                await get_channel_layer().group_discard(group, self._channel)

    async def _listen(self) -> None:
        while True:
            self._deliver(await get_channel_layer().receive(self._channel))

    def _deliver(self, event: dict[str, Any]) -> None:
        for socket in self._groups.get(event["group"], ()):
            if event["type"] == "frame":
                socket.outbox.post(event["text"], event["version"])
            elif event["session_key"] in (None, socket.login.session_key):
                socket.outbox.close(Close.SIGNED_OUT)


hub = Hub()
