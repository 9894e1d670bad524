from games.play.seat import Participant
from games.rules.fair import Proof
from games.rules.round import RoundState
from games.rules.values import Value


class Deal(Value):
    """A round as it was dealt at this table."""

    number: int
    seats: tuple[int, ...]  # In playing order, as are `players`.
    players: tuple[Participant, ...]
    round: RoundState
    proof: Proof
    started: float
    seconds: int
    void: bool = False
    throw_off: bool = False

    @property
    def over(self) -> bool:
        return self.void or self.round.finished
