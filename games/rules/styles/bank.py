"""Staking against the banker, and the reckoning."""

from collections.abc import Sequence

from msgspec.structs import replace

from games.rules.house_rules import Game, HouseRules, Ties
from games.rules.moves import Move, MoveKind, Options, Range
from games.rules.round import Outcome, Phase, RoundState, Stake
from games.rules.styles.base import SHARED_PHASES, PhaseRules, Style

BANKER = 0
# What a player gets back for each chip staked.
RETURNS = {Outcome.WON: 2, Outcome.PUSHED: 1, Outcome.LOST: 0, Outcome.LOST_TIE: 0}


def _begin_stakes(round: RoundState) -> RoundState:
    return replace(round, waiting=round.still_in[1:])


def _stake_options(round: RoundState, player: int) -> Options:
    covered = round.stacks[BANKER] // (len(round.players) - 1)
    most = min(round.rules.max_bet, round.players[player].stack, covered)
    return {MoveKind.STAKE: Range(min(round.rules.min_bet, most), most)}


def _apply_stake(round: RoundState, move: Move) -> RoundState:
    return round.pay(move.player, MoveKind.STAKE, move.amount).acted(move.player)


def _reckon(round: RoundState) -> RoundState:
    stakes = tuple(
        Stake(player, round.players[player].paid, _outcome(round, player))
        for player in round.still_in[1:]
    )
    for stake in stakes:
        back = stake.amount * RETURNS[stake.outcome]
        round = round.award(stake.player, back).award(BANKER, stake.amount - back)
    return replace(round, stakes=stakes)


def _outcome(round: RoundState, player: int) -> Outcome:
    theirs, bankers = round.hand(player).strength, round.hand(BANKER).strength
    if theirs == bankers:
        return Outcome.PUSHED if round.rules.ties is Ties.PUSH else Outcome.LOST_TIE
    return Outcome.WON if theirs > bankers else Outcome.LOST


class BankStyle(Style):
    games = (Game.KLONDIKE,)
    throws = (1, 1)
    ties = (Ties.BANKER, Ties.PUSH)
    unused_rules = ("raises",)
    banker = BANKER
    phase_rules = SHARED_PHASES | {
        Phase.STAKES: PhaseRules(_begin_stakes, _stake_options, _apply_stake),
        Phase.RECKONING: PhaseRules(_reckon),
    }

    def phases(self, rules: HouseRules) -> tuple[Phase, ...]:
        return Phase.STAKES, Phase.THROWS, Phase.RECKONING

    def can_lead(self, stack: int, players: int) -> bool:
        return stack >= players - 1

    def next_lead(self, round: RoundState, seats: Sequence[int]) -> int:
        return seats[BANKER] + 1

    def rivals(self, round: RoundState, player: int) -> tuple[int, ...]:
        return (BANKER,)
