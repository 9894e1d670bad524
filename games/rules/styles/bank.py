"""Staking against the banker, and the reckoning."""

from msgspec.structs import replace

from games.rules.hands import Hand, Kind
from games.rules.house_rules import Game, HouseRules, Ties
from games.rules.moves import Move, MoveKind, Options, Spot, StakeRange
from games.rules.refusal import Refused
from games.rules.refusal import gettext_noop as _
from games.rules.round import Outcome, Phase, RoundState, Stake
from games.rules.styles.base import SHARED_PHASES, PhaseRules, Style

BANKER = 0
# What a player gets back for each chip staked.
RETURNS = {Outcome.WON: 2, Outcome.PUSHED: 1, Outcome.LOST: 0, Outcome.LOST_TIE: 0}


def spots(rules: HouseRules) -> tuple[Spot, ...]:
    return tuple(Spot) if rules.layout else (Spot.WIN,)


def beats_two_aces(hand: Hand) -> bool:
    return hand.kind not in (Kind.ONE_PAIR, Kind.HIGH_DIE)


def _begin_stakes(round: RoundState) -> RoundState:
    return replace(round, waiting=round.still_in[1:])


def _stake_options(round: RoundState, player: int) -> Options:
    covered = round.stacks[BANKER] // (len(round.players) - 1)
    most = min(round.rules.max_bet, round.players[player].stack, covered)
    on = tuple(Spot) if round.rules.layout else ()
    return {MoveKind.STAKE: StakeRange(min(round.rules.min_bet, most), most, on)}


def _apply_stake(round: RoundState, move: Move) -> RoundState:
    if move.on not in spots(round.rules):
        raise Refused("illegal_move", _("This table has no layout, so “on” must be “win”."))
    round = round.with_player(move.player, replace(round.players[move.player], on=move.on))
    return round.pay(move.player, MoveKind.STAKE, move.amount).acted(move.player)


def _reckon(round: RoundState) -> RoundState:
    stakes = tuple(
        Stake(player, round.players[player].paid, _outcome(round, player), round.players[player].on)
        for player in round.still_in[1:]
    )
    for stake in stakes:
        back = stake.amount * RETURNS[stake.outcome]
        round = round.award(stake.player, back).award(BANKER, stake.amount - back)
    return replace(round, stakes=stakes)


def _outcome(round: RoundState, player: int) -> Outcome:
    on = round.players[player].on
    if on is Spot.BEAT_TWO_ACES:
        return Outcome.WON if beats_two_aces(round.hand(player)) else Outcome.LOST
    theirs, bankers = round.hand(player).strength, round.hand(BANKER).strength
    if theirs == bankers:
        return Outcome.PUSHED if round.rules.ties is Ties.PUSH else Outcome.LOST_TIE
    return Outcome.WON if (theirs > bankers) == (on is Spot.WIN) else Outcome.LOST


class BankStyle(Style):
    games = (Game.KLONDIKE,)
    throws = (1,)
    wrong_throws = _("Against a banker, everyone throws once. Set “%(key)s” to %(choices)s.")
    ties = (Ties.BANKER, Ties.PUSH)
    wrong_ties = _("Against a banker there is no pot to tie for. Set “%(key)s” to %(choices)s.")
    unused_rules = ("raises",)
    own_rules = ("layout",)
    banker = BANKER
    phase_rules = SHARED_PHASES | {
        Phase.STAKES: PhaseRules(_begin_stakes, _stake_options, _apply_stake),
        Phase.RECKONING: PhaseRules(_reckon),
    }

    def phases(self, rules: HouseRules) -> tuple[Phase, ...]:
        return Phase.STAKES, Phase.THROWS, Phase.RECKONING

    def can_lead(self, stack: int, players: int) -> bool:
        return stack >= players - 1

    def lead_passes(self, rules: HouseRules) -> bool:
        return True

    def rivals(self, round: RoundState, player: int) -> tuple[int, ...]:
        return (BANKER,)
