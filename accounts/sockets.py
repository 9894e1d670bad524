"""How the end of a login reaches the sockets that it opened, in whichever process they are."""

from msgspec import Struct, msgpack

from config.broadcast.announcer import announcer
from config.broadcast.channel import Channel


class SignedOut(Struct):
    login_key: str | None  # A session's or a token's. None for all of the user's logins.


_decoder = msgpack.Decoder(SignedOut)


def user_channel(user: int) -> Channel[SignedOut]:
    return Channel(f"user.{user}", _decoder)


def close_sockets(user: int, login_key: str | None = None) -> None:
    """Close those of one login, or else all of the user's, once the transaction commits."""
    announcer.announce_on_commit(user_channel(user), SignedOut(login_key))
