"""Dice from a committed secret and the players' seeds."""

import hashlib
import hmac
import re
from functools import lru_cache
from typing import TypedDict

from games.rules import fields
from games.rules.hands import DICE
from games.rules.moves import Choice
from games.rules.refusal import Refused
from games.rules.refusal import gettext_noop as _
from games.rules.round import RoundState
from games.rules.values import Value

SCHEME = "hmac-sha256-v1"
SECRET_BYTES = 32


@lru_cache(maxsize=2048)  # Every snapshot has two.
def commitment(secret: str) -> str:
    return hashlib.sha256(bytes.fromhex(secret)).hexdigest()


class Proof(Value):
    secret: str  # In hex.
    seeds: tuple[str, ...]  # In playing order; empty for a player who gave none.

    def __repr__(self) -> str:
        return "<Proof>"  # No secret in a log.

    def dice(self, round: RoundState, player: int, choice: Choice) -> str:
        """All five dice after this player's next throw."""
        throw = sum(1 for move in round.moves if move.player == player and move.dice)
        before = round.players[player].dice
        start = f"{','.join(self.seeds)}:{player}:{throw}:"
        key, faces = bytes.fromhex(self.secret), round.rules.face_order

        def face(position: int) -> str:
            digest = hmac.digest(key, f"{start}{position}".encode(), "sha256")
            return faces[int.from_bytes(digest) % 6]

        return "".join(before[n] if before and n in choice.keep else face(n) for n in range(DICE))


def read_seed(value: object, key: str) -> str:
    seed = fields.text(value, key)
    if not re.fullmatch("[0-9a-fA-F]{1,64}", seed):
        raise Refused("malformed", _("“%(key)s” must be 1 to 64 hex digits."), key=key)
    return seed


def read_proof(value: object, players: int) -> Proof:
    given = fields.mapping(value, "proof")
    fields.choice(given.get("scheme"), "scheme", [SCHEME])
    secret = fields.text(given.get("secret"), "secret").lower()
    if not re.fullmatch("[0-9a-f]{64}", secret):
        raise Refused("malformed", _("“secret” must be 64 hex digits."))
    if fields.text(given.get("commitment"), "commitment").lower() != commitment(secret):
        raise Refused("wrong_proof", _("The proof's secret does not match its commitment."))
    seeds = fields.sequence(given.get("seeds"), "seeds")
    if len(seeds) != players:
        raise Refused("malformed", _("“seeds” must have one entry for each player."))
    return Proof(secret, tuple("" if seed == "" else read_seed(seed, "seeds") for seed in seeds))


class WrittenProof(TypedDict):
    scheme: str
    commitment: str
    secret: str
    seeds: list[str]


def write_proof(proof: Proof) -> WrittenProof:
    return {
        "scheme": SCHEME,
        "commitment": commitment(proof.secret),
        "secret": proof.secret,
        "seeds": list(proof.seeds),
    }
