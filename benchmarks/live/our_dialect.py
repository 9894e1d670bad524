"""Playing at a Five Aces table, as its page does."""

import json
import re
import secrets
from collections.abc import Sequence
from typing import Any

from benchmarks.live import choices
from benchmarks.live.dialect import Command, Failed, Send

Json = dict[str, Any]
STATE = re.compile(rb'\{"type":"state","version":(\d+)')
REFUSED = b'{"type":"refused"'


class OurDialect:
    def __init__(self, code: str, sessions: Sequence[str]) -> None:
        self.path = f"/ws/tables/{code}/"
        self.sessions = sessions

    def version(self, socket: int, frame: bytes, send: Send) -> int | None:
        if found := STATE.match(frame):
            return int(found[1])
        if frame.startswith(REFUSED) and not _ready_came_late(json.loads(frame)):
            raise Failed(f"The server refused a command: {frame.decode()}")
        return None

    def answer(self, state: bytes) -> Command | None:
        read = json.loads(state)
        if not read["table"]["started"]:
            return Command(0, b'{"do":"start"}', is_move=False)
        for seat in read["seats"]:
            if not seat["bot"] and (options := read["legal"].get(str(seat["seat"]))):
                message = _choose(read["round"], seat["seat"], options) | {"turn": read["turn"]}
                if not seat["seed"]:
                    seed = secrets.token_hex(16)
                    message["seed"] = {"for": read["table"]["commitment"], "value": seed}
                return Command(seat["seat"], json.dumps(message).encode(), "ready" not in options)
        return None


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
