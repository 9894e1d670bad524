"""What every style answers. The answers given here are those for a game with a pot."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Mapping, Sequence
from typing import NamedTuple

from games.rules import pots, throwing
from games.rules.house_rules import Game, HouseRules, Ties
from games.rules.moves import Move, Options
from games.rules.refusal import gettext_noop as _
from games.rules.round import Phase, RoundState


class PhaseRules(NamedTuple):
    """A phase that does its work as it begins waits for nobody, and needs only `begin`."""

    begin: Callable[[RoundState], RoundState]
    options: Callable[[RoundState, int], Options] = lambda round, player: {}
    apply: Callable[[RoundState, Move], RoundState] = lambda round, move: round


SHARED_PHASES = {
    Phase.TURNS: PhaseRules(throwing.begin_turns, throwing.options, throwing.apply),
    Phase.THROWS: PhaseRules(throwing.begin_throws, throwing.options, throwing.apply),
    Phase.SHOWDOWN: PhaseRules(pots.showdown),
}


class Style(ABC):
    games: tuple[Game, ...]
    throws: tuple[int, ...]  # How many a turn may have.
    wrong_throws: str  # The reason for refusing any other number.
    ties: tuple[Ties, ...] = (Ties.REROLL, Ties.SPLIT)  # The default first.
    wrong_ties: str = _("This style has no banker. Set “%(key)s” to %(choices)s.")
    unused_rules: tuple[str, ...] = ()
    own_rules: tuple[str, ...] = ()  # Those that no other style may turn on.
    banker: int | None = None  # The player who holds the bank.
    phase_rules: Mapping[Phase, PhaseRules]

    @abstractmethod
    def phases(self, rules: HouseRules) -> tuple[Phase, ...]:
        """In order."""

    def can_lead(self, stack: int, players: int) -> bool:
        return True

    def lead_passes(self, rules: HouseRules) -> bool:
        """Whether the lead goes round the table, rather than to the last winner."""
        return rules.leader_sets_throws

    def next_lead(self, round: RoundState, seats: Sequence[int]) -> int:
        """After this round, the seat from which to look for the next leader."""
        if self.lead_passes(round.rules):
            return seats[0] + 1
        return seats[round.pots[0].winners[0]]

    def rivals(self, round: RoundState, player: int) -> tuple[int, ...]:
        """Those whose hands are compared with this player's. It may include the player."""
        return next((pot.winners for pot in round.pots if player in pot.winners), round.still_in)
