"""Playing at a Five Aces table, as its page does."""

import re
import secrets
from collections.abc import Sequence

from msgspec import json

from benchmarks.live import choices
from benchmarks.live.dialect import Command, Failed, Send
from games.rules.fields import Json

STATE = re.compile(rb'\{"type":"state","version":(\d+)')
REFUSED = b'{"type":"refused"'


class OurDialect:
    def __init__(self, code: str, sessions: Sequence[str], people: int, bots: int = 0) -> None:
        self.path = f"/ws/tables/{code}/"
        self.sessions = sessions
        self._people, self._bots = people, bots
        self._answered = ""  # The turn.

    def version(self, socket: int, frame: bytes, send: Send) -> int | None:
        if found := STATE.match(frame):
            return int(found[1])
        if frame.startswith(REFUSED) and not _ready_came_late(json.decode(frame)):
            raise Failed(f"The server refused a command: {frame.decode()}")
        return None

    def answer(self, state: bytes) -> list[Command]:
        read = json.decode(state)
        if (seated := len(read["seats"])) < self._people:
            return [Command(seated, b'{"do":"sit"}', is_move=False)]
        if seated < self._people + self._bots:
            return [Command(0, b'{"do":"add_bot","level":"sharp"}', is_move=False)]
        if not read["table"]["started"]:
            return [Command(0, b'{"do":"start"}', is_move=False)]
        if read["turn"] == self._answered:  # Some have been heard, and the rest are on their way.
            return []
        self._answered = read["turn"]
        people = (seat for seat in read["seats"] if not seat["bot"])
        return [_command(read, seat) for seat in people if str(seat["seat"]) in read["legal"]]


class Silent(OurDialect):
    """Sits down and starts the game, and then leaves every move to the clock."""

    def answer(self, state: bytes) -> list[Command]:
        return [command for command in super().answer(state) if not command.is_move]


def _command(state: Json, seat: Json) -> Command:
    options = state["legal"][str(seat["seat"])]
    message = _choose(state["round"], seat["seat"], options) | {"turn": state["turn"]}
    if not seat["seed"]:
        message["seed"] = {"for": state["table"]["commitment"], "value": secrets.token_hex(16)}
    return Command(seat["seat"], json.encode(message), is_move="ready" not in options)


def _ready_came_late(refusal: Json) -> bool:
    """On a busy server, the break between rounds may end by itself first."""
    return (refusal["code"], refusal.get("id")) == ("stale_turn", "ready")


def _choose(round: Json, seat: int, options: Json) -> Json:
    if "stand" in options:
        dice = next(player["dice"] for player in round["players"] if player["seat"] == seat)
        keep = choices.keep(dice, options["throw"]["locked"])
        return {"do": "stand"} if keep is None else {"do": "throw", "keep": keep}
    if "open" in options:
        return {"do": "open", "amount": options["open"]["min"]}
    if "ready" in options:
        return {"do": "ready", "id": "ready"}
    return {"do": next(do for do in ("throw", "check", "call") if do in options)}
