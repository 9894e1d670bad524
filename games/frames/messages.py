"""The small frames of a table's socket."""

from msgspec import UNSET, Raw, UnsetType

from games.frames.base import Frame, View

PROTOCOL = 1


class Hello(Frame, tag="hello"):
    protocol: int
    you: str | None


class Beat(Frame, tag="beat"):
    version: int


class Refusal(Frame, tag="refused"):
    code: str
    message: str
    id: Raw | UnsetType = UNSET  # Any JSON, as the sender gave it.


class Done(Frame, tag="done"):
    """For a message that asked with `ack`, and was not refused."""


class ChatLine(View):
    id: int
    name: str
    text: str
    guest: bool = False


class Chat(Frame, tag="chat"):
    history: bool  # These messages replace all that the page has.
    messages: list[ChatLine]


class Reported(Frame, tag="reported"):
    message: int


class Presence(Frame, tag="presence"):
    here: list[str]
    guests: int
