"""How a round goes from phase to phase.

A style lists its phases. Beginning a phase either puts players into `round.waiting`, or does its
work at once. Each move is checked and made by the phase under way, and when nobody is left waiting
the next one begins. A tie that is re-rolled adds TURNS and SHOWDOWN to the end of the list.
"""

from collections.abc import Sequence
from functools import reduce

from msgspec.structs import replace

from games.rules import pots
from games.rules.house_rules import MAX_PLAYERS, HouseRules
from games.rules.moves import Barred, Choice, Move, MoveKind, Option, Range
from games.rules.refusal import Refused
from games.rules.refusal import gettext_noop as _
from games.rules.round import Phase, Player, RoundState
from games.rules.styles import style_of
from games.rules.styles.base import PhaseRules


def begin(rules: HouseRules, stacks: Sequence[int]) -> RoundState:
    most, style = MAX_PLAYERS[rules.game], style_of(rules)
    if not 2 <= len(stacks) <= most:
        raise Refused("malformed", _("This game is for 2 to %(most)s players."), most=most)
    if not style.can_lead(stacks[0], len(stacks)):
        raise Refused("malformed", _("The banker's stack must hold a chip for each other player."))
    round = RoundState(rules, tuple(stacks), tuple(map(Player, stacks)), style.phases(rules))
    return _advance(_phase_rules(round).begin(round))


def movers(round: RoundState) -> tuple[int, ...]:
    return round.waiting if round.phase is Phase.STAKES else round.waiting[:1]


def legal(round: RoundState) -> dict[int, dict[MoveKind, Option]]:
    """Everyone who may move now, and what they may do."""
    return {
        player: {
            do: option
            for do, option in _phase_rules(round).options(round, player).items()
            if not isinstance(option, Barred)
        }
        for player in movers(round)
    }


def apply(round: RoundState, move: Move) -> RoundState:
    _check(round, move)
    round = replace(round, moves=(*round.moves, move))
    return _advance(_phase_rules(round).apply(round, move))


def before(round: RoundState, move: int) -> RoundState:
    """The round as it stood before that move, which is counted from 0."""
    return reduce(apply, round.moves[:move], begin(round.rules, round.stacks))


def default_move(round: RoundState, player: int) -> Choice:
    """The move that is made for a player who makes none."""
    options = legal(round)[player]
    preferred = (
        MoveKind.OPEN,
        MoveKind.STAKE,
        MoveKind.CHECK,
        MoveKind.FOLD,
        MoveKind.STAND,
        MoveKind.THROW,
    )
    do = next(do for do in preferred if do in options)
    option = options[do]
    return Choice(do, amount=option.min if isinstance(option, Range) else 0)


def to_beat(round: RoundState) -> int | None:
    """Whose hand the player to move is up against, if any has been thrown."""
    if round.finished:
        return None
    mover = round.waiting[0]
    rivals = style_of(round.rules).rivals(round, mover)
    thrown = tuple(player for player in rivals if player != mover and round.players[player].throws)
    return pots.best(round, thrown)[0] if thrown else None


def _phase_rules(round: RoundState) -> PhaseRules:
    return style_of(round.rules).phase_rules[round.phases[0]]


def _check(round: RoundState, move: Move) -> None:
    player = move.player
    if round.finished:
        raise Refused("out_of_turn", _("The round is over."))
    if player not in movers(round):
        raise Refused("out_of_turn", _("It is another player's turn."))
    option = _phase_rules(round).options(round, player).get(move.do)
    if option is None:
        allowed = ", ".join(legal(round)[player])
        raise Refused("illegal_move", _("The move now must be one of: %(moves)s."), moves=allowed)
    if isinstance(option, Barred):
        raise Refused("illegal_move", option.reason)
    if isinstance(option, Range) and not option.min <= move.amount <= option.max:
        text = _("The amount must be from %(min)s to %(max)s.")
        raise Refused("illegal_move", text, min=option.min, max=option.max)


def _advance(round: RoundState) -> RoundState:
    while round.phases and not round.waiting:
        phases = round.phases[1:]
        if len(round.still_in) == 1:
            phases = phases[-1:]  # All the others have folded: straight to the showdown.
        round = replace(round, phases=phases)
        if phases:
            round = _phase_rules(round).begin(round)
    return round
