"""What a step asks of the world outside the table's state."""

from dataclasses import dataclass
from enum import StrEnum

from games.play.deal import Deal
from games.play.seat import SeatState


@dataclass(frozen=True)
class Sat:
    seat: SeatState


@dataclass(frozen=True)
class ToppedUp:
    seat: SeatState
    amount: int


@dataclass(frozen=True)
class Moved:
    seat: SeatState
    to: int


@dataclass(frozen=True)
class Left:
    seat: SeatState


@dataclass(frozen=True)
class RoundEnded:
    deal: Deal


@dataclass(frozen=True)
class RoundVoided:
    deal: Deal
    admin: int | None
    reason: str


@dataclass(frozen=True)
class MatchEnded:
    pass


class Note(StrEnum):
    """Something that is no move, but that a dispute over a round may turn on."""

    PAUSED = "paused"
    RESUMED = "resumed"
    CLOCK_CHANGED = "clock_changed"
    TIME_GIVEN_BACK = "time_given_back"


Effect = Sat | ToppedUp | Moved | Left | RoundEnded | RoundVoided | MatchEnded | Note
