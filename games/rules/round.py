"""A round and its parts, as values. Players are numbered from 0 in playing order."""

from enum import StrEnum
from typing import Self

from msgspec.structs import replace

from games.rules.hands import Hand, hand
from games.rules.house_rules import HouseRules
from games.rules.moves import Move, Spot
from games.rules.values import Value


class Phase(StrEnum):
    ANTE = "ante"  # Everyone puts the stake into the pot.
    OPEN = "open"  # Player 0 opens, and everyone matches it.
    STAKES = "stakes"  # All but the banker stake, in any order.
    TURNS = "turns"  # Each player takes a whole turn.
    THROWS = "throws"  # Each player throws once, or stands.
    BETS = "bets"  # A betting round.
    SHOWDOWN = "showdown"  # The pots are won, or tied.
    RECKONING = "reckoning"  # The bank pays and collects.


class Player(Value):
    stack: int
    paid: int = 0  # In this round.
    bet: int = 0  # In this betting round.
    folded: bool = False
    dice: str = ""
    kept: tuple[int, ...] = ()  # The positions set aside.
    throws: int = 0  # In this turn.
    on: Spot = Spot.WIN  # Where their stake is, against a bank.


class Bet(Value):
    """Chips that went in."""

    player: int
    kind: str  # The move that paid them, or `ante` or `match` where they were paid for a player.
    amount: int
    moves: int  # How many moves had been made, counting the one that paid.


class Pot(Value):
    amount: int
    players: tuple[int, ...]  # Who reached its level and is still in.
    winners: tuple[int, ...]  # Who is level for it so far. Final once the round is finished.
    dice: str = ""  # Those that won it, unless nobody else was in for it.
    beaten: str = ""  # The best dice that lost to them.
    rerolled: bool = False


class Outcome(StrEnum):
    WON = "won"
    LOST = "lost"
    LOST_TIE = "lost_tie"
    PUSHED = "pushed"


class Stake(Value):
    """How one player did against the bank."""

    player: int
    amount: int
    outcome: Outcome
    on: Spot = Spot.WIN


class RoundState(Value):
    rules: HouseRules
    stacks: tuple[int, ...]  # Before the round.
    players: tuple[Player, ...]
    phases: tuple[Phase, ...]  # The one under way, then those to come.
    waiting: tuple[int, ...] = ()  # Who has yet to act in this phase, in order.
    raises: int = 0  # In this betting round.
    rerolls: int = 0
    moves: tuple[Move, ...] = ()
    bets: tuple[Bet, ...] = ()
    returned: tuple[int, int] | None = None  # A player, and the bet of theirs that nobody matched.
    pots: tuple[Pot, ...] = ()  # Cut at the showdown, the main pot first.
    stakes: tuple[Stake, ...] = ()
    throws_set: int = 0  # By the leader's turn, once it is over, where the leader sets them.

    @property
    def finished(self) -> bool:
        return not self.phases

    @property
    def phase(self) -> Phase | None:
        return self.phases[0] if self.phases else None

    @property
    def pot(self) -> int:
        """All the chips that are in nobody's stack."""
        return sum(self.stacks) - sum(player.stack for player in self.players)

    @property
    def still_in(self) -> tuple[int, ...]:
        return tuple(number for number, player in enumerate(self.players) if not player.folded)

    @property
    def throws_allowed(self) -> int:
        return self.throws_set or self.rules.throws

    @property
    def leader_is_throwing(self) -> bool:
        """Whether the turn under way will set the number of throws for the others."""
        return self.rules.leader_sets_throws and not self.throws_set

    def hand(self, player: int) -> Hand:
        return hand(self.players[player].dice, self.rules)

    def net(self, player: int) -> int:
        return self.players[player].stack - self.stacks[player]

    def won(self, player: int) -> bool:
        """Whether the player took a pot or, where there is a bank, came out ahead."""
        if not self.finished:
            return False
        return any(player in pot.winners for pot in self.pots) or self.net(player) > 0

    def with_player(self, number: int, player: Player) -> Self:
        return replace(self, players=(*self.players[:number], player, *self.players[number + 1 :]))

    def acted(self, player: int) -> Self:
        return replace(self, waiting=tuple(other for other in self.waiting if other != player))

    def pay(self, number: int, kind: str, amount: int) -> Self:
        """Move chips from a stack to the pot. Nobody pays more than they have."""
        player = self.players[number]
        amount = min(amount, player.stack)
        player = replace(
            player, stack=player.stack - amount, paid=player.paid + amount, bet=player.bet + amount
        )
        bets = (*self.bets, Bet(number, kind, amount, len(self.moves)))
        return replace(self.with_player(number, player), bets=bets)

    def award(self, number: int, amount: int) -> Self:
        player = self.players[number]
        return self.with_player(number, replace(player, stack=player.stack + amount))
