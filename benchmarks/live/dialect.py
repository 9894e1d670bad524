"""What the load generator needs to know of a server's protocol."""

from collections.abc import Callable, Sequence
from typing import NamedTuple, Protocol

Send = Callable[[int, bytes], None]  # On the socket of that number.


class Failed(Exception):
    """The run went wrong, so it has no figures."""


class Command(NamedTuple):
    socket: int
    text: bytes
    is_move: bool = True


class Dialect(Protocol):
    """One for each table."""

    path: str
    sessions: Sequence[str]  # One for each socket: the players by seat, then any spectators.

    def version(self, socket: int, frame: bytes, send: Send) -> int | None:
        """The version of a state, found without parsing it. Any other frame is dealt with here."""

    def answer(self, state: bytes) -> list[Command]:
        """What each player whom the table is waiting for sends now."""
