from random import Random
from typing import Protocol

from msgspec.structs import replace

from clubs.tournament.effects import Effect
from clubs.tournament.state import TournamentState


class Command(Protocol):
    def apply(self, tournament: TournamentState, now: float, draw: Random) -> TournamentState:
        """The tournament with the command carried out. Raises `Refused`."""


def step(
    tournament: TournamentState, command: Command, now: float, draw: Random
) -> tuple[TournamentState, tuple[Effect, ...]]:
    """The next tournament, and what must be done outside it. The same one if nothing changed."""
    after = command.apply(tournament, now, draw)
    if after == tournament:
        return tournament, ()
    return replace(after, version=tournament.version + 1, effects=()), after.effects
