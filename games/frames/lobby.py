"""The frame of the lobby's socket."""

from enum import StrEnum

from games.frames.base import Frame, View


class Section(StrEnum):
    YOURS = "yours"
    CLUBS = "clubs"
    PUBLIC = "public"
    OWN_TOURNAMENTS = "own-tournaments"
    TOURNAMENTS = "tournaments"
    HANDS = "hands"


class LobbyRow(View):
    code: str
    html: str | None = None  # Left out where the socket already has it.


class LobbyTables(Frame, tag="tables"):
    section: Section
    rows: list[LobbyRow]  # All of them, in order.
