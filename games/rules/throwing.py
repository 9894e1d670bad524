"""Throwing and standing, in a whole turn or one throw at a time."""

from msgspec.structs import replace

from games.rules.hands import DICE
from games.rules.house_rules import KeptDice
from games.rules.moves import Barred, Keep, Move, MoveKind, Options, Plain
from games.rules.refusal import Refused
from games.rules.refusal import gettext_noop as _
from games.rules.round import Phase, RoundState

ALL_FIVE = tuple(range(DICE))


def begin_turns(round: RoundState) -> RoundState:
    """A whole turn for everyone or, once the pots are cut, for those who are tied for one."""
    tied = {player for pot in round.pots if len(pot.winners) > 1 for player in pot.winners}
    waiting = tuple(sorted(tied)) or round.still_in
    for number in waiting:
        round = round.with_player(number, replace(round.players[number], kept=(), throws=0))
    return replace(round, waiting=waiting, throws_set=0)


def begin_throws(round: RoundState) -> RoundState:
    waiting = (player for player in round.still_in if locked(round, player) != ALL_FIVE)
    return replace(round, waiting=tuple(waiting))


def next_throw(round: RoundState) -> int | None:
    """Which throw is to be made, from 1. With betting, one that was passed up still counts."""
    if round.phase is Phase.TURNS:
        return round.players[round.waiting[0]].throws + 1
    if round.phase is Phase.THROWS:
        return round.rules.throws - round.phases[1:].count(Phase.THROWS)
    return None


def options(round: RoundState, player: int) -> Options:
    thrown = round.players[player].throws > 0
    return {
        MoveKind.THROW: Keep(locked(round, player)),
        MoveKind.STAND: Plain() if thrown else Barred(_("Throw once before you stand.")),
    }


def locked(round: RoundState, player: int) -> tuple[int, ...]:
    return round.players[player].kept if round.rules.kept_dice is KeptDice.LOCKED else ()


def apply(round: RoundState, move: Move) -> RoundState:
    player = round.players[move.player]
    if move.do is MoveKind.STAND:
        round = round.with_player(move.player, replace(player, kept=ALL_FIVE))
        return _end_turn(round, move.player)
    _check_keep(round, move)
    _check_dice(round, move)
    player = replace(player, dice=move.dice, kept=move.keep, throws=player.throws + 1)
    round = round.with_player(move.player, player)
    goes_on = round.phase is Phase.TURNS and player.throws < round.throws_allowed
    return round if goes_on else _end_turn(round, move.player)


def _end_turn(round: RoundState, player: int) -> RoundState:
    if round.leader_is_throwing:
        round = replace(round, throws_set=round.players[player].throws)
    return round.acted(player)


def _check_keep(round: RoundState, move: Move) -> None:
    keep = move.keep
    if keep and not round.players[move.player].throws:
        raise Refused("illegal_move", _("The first throw is all five dice."))
    if keep == ALL_FIVE:
        raise Refused("illegal_move", _("To keep all five dice, stand."))
    if not set(locked(round, move.player)) <= set(keep):
        raise Refused("illegal_move", _("A die that was set aside must stay aside."))


def _check_dice(round: RoundState, move: Move) -> None:
    faces = round.rules.face_order
    if len(move.dice) != DICE or not set(move.dice) <= set(faces):
        raise Refused("malformed", _("“dice” must be five of the faces %(faces)s."), faces=faces)
    before = round.players[move.player].dice
    if any(move.dice[position] != before[position] for position in move.keep):
        raise Refused("illegal_move", _("A kept die cannot change its face."))
