"""Staking against the banker, and the reckoning."""

from games.rules.house_rules import Ties
from games.rules.moves import Move, MoveKind, Options, Range
from games.rules.round import Outcome, RoundState, Stake
from games.rules.values import replace

BANKER = 0
# What a player gets back for each chip staked.
RETURNS = {Outcome.WON: 2, Outcome.PUSHED: 1, Outcome.LOST: 0, Outcome.LOST_TIE: 0}


def can_bank(stack: int, players: int) -> bool:
    return stack >= players - 1


def begin_stakes(round: RoundState) -> RoundState:
    return replace(round, waiting=round.still_in[1:])


def options(round: RoundState, player: int) -> Options:
    covered = round.stacks[BANKER] // (len(round.players) - 1)
    most = min(round.rules.max_bet, round.players[player].stack, covered)
    return {MoveKind.STAKE: Range(min(round.rules.min_bet, most), most)}


def apply(round: RoundState, move: Move) -> RoundState:
    return round.pay(move.player, MoveKind.STAKE, move.choice.amount).acted(move.player)


def reckon(round: RoundState) -> RoundState:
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
