"""An opening bet that everyone matches, and a betting round between the throws."""

from msgspec.structs import replace

from games.rules.house_rules import Game, HouseRules
from games.rules.moves import Barred, Move, MoveKind, Options, Plain, Price, Range
from games.rules.refusal import gettext_noop as _
from games.rules.round import Phase, RoundState
from games.rules.styles.base import SHARED_PHASES, PhaseRules, Style


def _begin_open(round: RoundState) -> RoundState:
    return replace(round, waiting=(0,))


def _open_options(round: RoundState, player: int) -> Options:
    return {
        MoveKind.OPEN: _range(round, most=min(round.rules.max_bet, round.players[player].stack)),
        MoveKind.CHECK: Barred(_("The first player must open with a bet.")),
    }


def _apply_open(round: RoundState, move: Move) -> RoundState:
    for player in round.still_in:
        round = round.pay(player, MoveKind.OPEN if player == move.player else "match", move.amount)
    return round.acted(move.player)


def _begin_bets(round: RoundState) -> RoundState:
    players = tuple(replace(player, bet=0) for player in round.players)
    return _ask(replace(round, players=players, raises=0), round.still_in)


def _bet_options(round: RoundState, player: int) -> Options:
    stack, owed = round.players[player].stack, _owed(round, player)
    if not owed:
        no_bet = Barred(_("Nobody has bet, so check or bet."))
        return {
            MoveKind.CHECK: Plain(),
            MoveKind.BET: _range(round, most=min(round.rules.max_bet, stack)),
            MoveKind.CALL: no_bet,
            MoveKind.RAISE: no_bet,
            MoveKind.FOLD: Plain(),
        }
    bet_made = Barred(_("There is a bet to answer, so call, raise or fold."))
    return {
        MoveKind.CHECK: bet_made,
        MoveKind.BET: bet_made,
        MoveKind.CALL: Price(min(owed, stack)),
        MoveKind.RAISE: _raise(round, player),
        MoveKind.FOLD: Plain(),
    }


def _raise(round: RoundState, player: int) -> Range | Barred:
    left_of_limit = round.rules.max_bet - _highest(round)
    spare = round.players[player].stack - _owed(round, player)
    if round.raises >= round.rules.raises:
        return Barred(_("No raise is left in this betting round."))
    if left_of_limit <= 0:
        return Barred(_("The limit is reached, so call or fold."))
    if spare <= 0:
        return Barred(_("You have no chips to raise with."))
    if _funded(round) == (player,):
        return Barred(_("Nobody else has chips to answer a raise."))
    return _range(round, most=min(left_of_limit, spare))


def _apply_bet(round: RoundState, move: Move) -> RoundState:
    player, do = move.player, move.do
    waiting = round.waiting[1:]
    if do is MoveKind.FOLD:
        round = round.with_player(player, replace(round.players[player], folded=True))
    elif do is not MoveKind.CHECK:
        round = round.pay(player, do, _owed(round, player) + move.amount)
    if do in (MoveKind.BET, MoveKind.RAISE):
        waiting = (*range(player + 1, len(round.players)), *range(player))
    if do is MoveKind.RAISE:
        round = replace(round, raises=round.raises + 1)
    return _ask(round, waiting)


def _ask(round: RoundState, players: tuple[int, ...]) -> RoundState:
    """Wait for those of `players` who have something to decide."""
    funded = _funded(round)
    waiting = (p for p in players if p in funded and (len(funded) > 1 or _owed(round, p)))
    return replace(round, waiting=tuple(waiting))


def _range(round: RoundState, most: int) -> Range:
    return Range(min(round.rules.min_bet, most), most)


def _funded(round: RoundState) -> tuple[int, ...]:
    return tuple(player for player in round.still_in if round.players[player].stack)


def _highest(round: RoundState) -> int:
    return max(player.bet for player in round.players)


def _owed(round: RoundState, player: int) -> int:
    return _highest(round) - round.players[player].bet


class BettingStyle(Style):
    games = (Game.POKER_DICE,)
    throws = (2, 3)
    wrong_throws = _("With betting, a turn has two or three throws. Set “%(key)s” to %(choices)s.")
    phase_rules = SHARED_PHASES | {
        Phase.OPEN: PhaseRules(_begin_open, _open_options, _apply_open),
        Phase.BETS: PhaseRules(_begin_bets, _bet_options, _apply_bet),
    }

    def phases(self, rules: HouseRules) -> tuple[Phase, ...]:
        between = (Phase.THROWS, Phase.BETS) * (rules.throws - 1)
        return Phase.OPEN, *between, Phase.THROWS, Phase.SHOWDOWN
