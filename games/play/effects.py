"""What a step asks of the world outside the table's state."""

from enum import StrEnum

from games.play.deal import Deal
from games.play.seat import SeatState
from games.rules.values import Value


class TaggedEffect(Value, tag=True):
    """msgspec reads a union of structs only if they are tagged, though none is ever stored."""


class Sat(TaggedEffect):
    seat: SeatState


class ToppedUp(TaggedEffect):
    seat: SeatState
    amount: int


class Moved(TaggedEffect):
    seat: SeatState
    to: int


class Left(TaggedEffect):
    seat: SeatState


class RoundEnded(TaggedEffect):
    deal: Deal


class RoundVoided(TaggedEffect):
    deal: Deal
    admin: int | None
    reason: str


class MatchEnded(TaggedEffect):
    pass


class Note(StrEnum):
    """Something that is no move, but that a dispute over a round may turn on."""

    PAUSED = "paused"
    RESUMED = "resumed"
    CLOCK_CHANGED = "clock_changed"
    TIME_GIVEN_BACK = "time_given_back"


Effect = Sat | ToppedUp | Moved | Left | RoundEnded | RoundVoided | MatchEnded | Note
