"""Playing the peer's game, as boardgame.io's client does over socket.io."""

import re
from collections.abc import Sequence

from msgspec import json

from benchmarks.live import choices
from benchmarks.live.dialect import Command, Send

PLAYERS = 4
OPEN, PING, PONG = b"0", b"2", b"3"
JOIN, EVENT = b"40/poker-dice,", b"42/poker-dice,"
UPDATE, SYNC = EVENT + b'["update"', EVENT + b'["sync"'
STATE_ID = re.compile(rb'"_stateID":(\d+)')


class PeerDialect:
    path = "/socket.io/?EIO=4&transport=websocket"
    sessions: Sequence[str] = [""] * PLAYERS

    def __init__(self, table: int, rounds: int) -> None:
        self._table = table
        self._rounds = rounds
        self._last_round = rounds - table % rounds  # So that matches do not all end together.
        self._earlier = 0  # The versions of the matches before this one, which also name it.
        self._joined = 0

    @property
    def _match(self) -> str:
        return f"{self._table}-{self._earlier}"

    def version(self, socket: int, frame: bytes, send: Send) -> int | None:
        # The first to ask for a match makes it, so the others must not ask until then.
        if frame.startswith(SYNC) and socket == 0:
            for other in range(1, PLAYERS):
                send(other, self._sync(other))
        if frame.startswith((UPDATE, SYNC)) and (found := STATE_ID.search(frame)):
            return self._earlier + int(found[1])
        if frame == PING:
            send(socket, PONG)
        elif frame.startswith(OPEN):
            send(socket, JOIN)
        elif frame.startswith(JOIN):
            self._joined += 1
            if self._joined == PLAYERS:
                send(0, self._sync(0))
        return None

    def answer(self, state: bytes) -> list[Command]:
        event, _, read, *_ = json.decode(state.removeprefix(EVENT))
        read = read["state"] if event == "sync" else read
        game, player = read["G"], read["ctx"]["currentPlayer"]
        if game["round"] > self._last_round:
            self._earlier += read["_stateID"] + 1
            self._last_round = self._rounds
            return [Command(0, self._sync(0), is_move=False)]
        keep = choices.keep(game["dice"][int(player)], game["kept"]) if game["throws"] else []
        move = {"type": "stand", "args": []} if keep is None else {"type": "throw", "args": [keep]}
        action = {"type": "MAKE_MOVE", "payload": {**move, "playerID": player}}
        event = _event("update", action, read["_stateID"], self._match, player)
        return [Command(int(player), event)]

    def _sync(self, player: int) -> bytes:
        return _event("sync", self._match, str(player), None, PLAYERS)


def _event(*arguments: object) -> bytes:
    return EVENT + json.encode(arguments)
