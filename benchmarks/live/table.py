"""The load generator's side of one table. It has one move under way at a time."""

import asyncio
from dataclasses import dataclass, field
from functools import partial
from time import perf_counter

from benchmarks.live.dialect import Command, Dialect, Failed
from benchmarks.live.servers import Server
from benchmarks.live.websocket import WebSocket


@dataclass
class Tally:
    """What the tables of a run note between them."""

    timing: bool = False
    waits: list[float] = field(default_factory=list)  # For each move that was sent while timing.
    unanswered: int = 0  # Of those.
    other_commands: int = 0
    unasked_states: int = 0  # A bot has moved.
    troubles: list[str] = field(default_factory=list)


class Table:
    def __init__(self, dialect: Dialect, tally: Tally) -> None:
        self.moves = 0
        self._dialect = dialect
        self._tally = tally
        self._sockets = [
            WebSocket(partial(self._receive, number), tally.troubles.append)
            for number in range(len(dialect.sessions))
        ]
        self._version = -1  # The newest that any socket has.
        self._behind: set[int] = set()  # The sockets that lack it.
        self._state = b""
        self._playing = self._asked = False
        self._timed_from: float | None = None
        self._head_start = 0
        self._pace = self._offset = 0.0

    @property
    def connected(self) -> bool:
        return bool(self._state)

    @property
    def settled(self) -> bool:
        return self.moves >= self._head_start

    async def connect(self, server: Server) -> None:
        for socket, session in zip(self._sockets, self._dialect.sessions, strict=True):
            await socket.open(server, self._dialect.path, session)

    def play(self, head_start: int = 0, pace: float = 0, offset: float = 0) -> None:
        """Make `head_start` moves flat out, and then one `offset` into every `pace` seconds."""
        self._head_start, self._pace, self._offset = head_start, pace, offset
        self._playing = True
        self._answer()

    def leave(self) -> None:
        self._playing = False
        for socket in self._sockets:
            socket.close()

    def _receive(self, socket: int, frame: bytes) -> None:
        try:
            version = self._dialect.version(socket, frame, self._send)
        except Failed as failure:
            self._tally.troubles.append(str(failure))
            return
        if version is not None and version > self._version:
            self._version, self._behind = version, set(range(len(self._sockets)))
        if version == self._version and socket in self._behind:
            self._behind.remove(socket)
            if not self._behind:
                self._all_have(frame)

    def _all_have(self, state: bytes) -> None:
        if self._timed_from is not None:
            self._tally.waits.append(perf_counter() - self._timed_from)
            self._tally.unanswered -= 1
        self._tally.unasked_states += self._playing and not self._asked
        self._asked, self._timed_from = False, None
        self._state = state
        self._answer()

    def _answer(self) -> None:
        for command in self._dialect.answer(self._state) if self._playing else ():
            self._ask_in_time(command)

    def _ask_in_time(self, command: Command) -> None:
        if command.is_move and self._pace and self.settled:
            delay = (self._offset - perf_counter()) % self._pace
            # A timer may fire a little early, and its move be answered before the beat has passed.
            delay += self._pace if delay < 0.002 else 0
            asyncio.get_running_loop().call_later(delay, self._ask, command)
        else:
            self._ask(command)

    def _ask(self, command: Command) -> None:
        if not self._playing:
            return
        self._asked = True
        self.moves += command.is_move
        if self._tally.timing and command.is_move:
            self._tally.unanswered += 1
            self._timed_from = perf_counter()
        self._tally.other_commands += self._tally.timing and not command.is_move
        self._send(command.socket, command.text)

    def _send(self, socket: int, text: bytes) -> None:
        self._sockets[socket].send(text)
