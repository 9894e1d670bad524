"""How much one client may ask of a socket."""

import time
from collections import Counter

from config import allowances
from config.queues import Queue, Shed
from config.rates import RateLimit, network
from games.rules.refusal import Refused
from games.rules.refusal import gettext_noop as _

USER_SOCKETS = 50
ANONYMOUS_SOCKETS = 500  # For one address.

HANDSHAKES = Queue(allowances.HANDSHAKES)
COACHING = Queue(allowances.COACHING)

CHAT = RateLimit("chat", times=6, seconds=10)  # A user's messages and reports.

BURST, EACH_SECOND = 200, 20  # Messages on one socket.
# A move that is played earns more than it cost, which pays for its hint, its verdict
# and a double click.
MOVE_EARNS = 4
FLOOD_BURST, FLOOD_EACH_SECOND = 1000, 100  # Messages beyond those, before the socket is closed.


def too_fast() -> Refused:
    return Refused("too_fast", _("You are sending too fast. Wait a moment."))


def refusal(shed: Shed) -> Refused:
    busy = Refused("unavailable", _("The site is too busy just now."))
    return too_fast() if shed.is_own else busy


class TokenBucket:
    """Tokens that come back at a steady rate."""

    def __init__(self, size: int, each_second: int) -> None:
        self._size, self._each_second = size, each_second
        self._tokens, self._counted_at = float(size), time.monotonic()

    def take(self) -> bool:
        now = time.monotonic()
        self.give((now - self._counted_at) * self._each_second)
        self._counted_at = now
        if enough := self._tokens >= 1:
            self._tokens -= 1
        return enough

    def give(self, tokens: float) -> None:
        self._tokens = min(self._size, self._tokens + tokens)


class SocketQuota:
    """The open sockets of each user and, for those not logged in, of each address."""

    def __init__(self) -> None:
        self._taken = Counter[int | str]()

    def take(self, user: int | None, address: str) -> int | str:
        """Gives the holder, for `free`."""
        holder, most = (user, USER_SOCKETS) if user else (network(address), ANONYMOUS_SOCKETS)
        if self._taken[holder] >= most:
            text = (
                _("You have %(most)s table pages open. Close one of them first.")
                if user
                else _("%(most)s people are watching from your network. Log in to watch.")
            )
            raise Refused("too_many_sockets", text, most=most)
        self._taken[holder] += 1
        return holder

    def free(self, holder: int | str) -> None:
        self._taken[holder] -= 1
        if not self._taken[holder]:
            del self._taken[holder]
