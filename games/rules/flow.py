"""How a round goes from phase to phase.

A style is a list of phases. Beginning a phase either puts players into `round.waiting`, or does its
work at once. Each move is checked and made by the phase under way, and when nobody is left waiting
the next one begins. A tie that is re-rolled adds TURNS and SHOWDOWN to the end of the list.
"""

from collections.abc import Callable, Sequence

from games.rules import bank, betting, pots, throwing
from games.rules.house_rules import MAX_PLAYERS, HouseRules, Style
from games.rules.moves import Barred, Choice, Move, MoveKind, Option, Options, Range
from games.rules.refusal import Refused
from games.rules.refusal import gettext_noop as _
from games.rules.round import Phase, Player, RoundState
from games.rules.values import replace

PHASES = {
    Style.POT: (Phase.ANTE, Phase.TURNS, Phase.SHOWDOWN),
    Style.BETTING: (Phase.OPEN, *(Phase.THROWS, Phase.BETS) * 2, Phase.THROWS, Phase.SHOWDOWN),
    Style.BANK: (Phase.STAKES, Phase.THROWS, Phase.RECKONING),
}

BEGIN: dict[Phase, Callable[[RoundState], RoundState]] = {
    Phase.ANTE: betting.ante,
    Phase.OPEN: betting.begin_open,
    Phase.STAKES: bank.begin_stakes,
    Phase.TURNS: throwing.begin_turns,
    Phase.THROWS: throwing.begin_throws,
    Phase.BETS: betting.begin_bets,
    Phase.SHOWDOWN: pots.showdown,
    Phase.RECKONING: bank.reckon,
}
OPTIONS: dict[Phase, Callable[[RoundState, int], Options]] = {
    Phase.OPEN: betting.open_options,
    Phase.STAKES: bank.options,
    Phase.TURNS: throwing.options,
    Phase.THROWS: throwing.options,
    Phase.BETS: betting.options,
}
APPLY: dict[Phase, Callable[[RoundState, Move], RoundState]] = {
    Phase.OPEN: betting.apply_open,
    Phase.STAKES: bank.apply,
    Phase.TURNS: throwing.apply,
    Phase.THROWS: throwing.apply,
    Phase.BETS: betting.apply,
}


def begin(rules: HouseRules, stacks: Sequence[int]) -> RoundState:
    most = MAX_PLAYERS[rules.game]
    if not 2 <= len(stacks) <= most:
        raise Refused("malformed", _("This game is for 2 to %(most)s players."), most=most)
    if rules.style is Style.BANK and not bank.can_bank(stacks[bank.BANKER], len(stacks)):
        raise Refused("malformed", _("The banker's stack must hold a chip for each other player."))
    round = RoundState(rules, tuple(stacks), tuple(map(Player, stacks)), PHASES[rules.style])
    return _advance(BEGIN[round.phases[0]](round))


def movers(round: RoundState) -> tuple[int, ...]:
    return round.waiting if round.phase is Phase.STAKES else round.waiting[:1]


def legal(round: RoundState) -> dict[int, dict[MoveKind, Option]]:
    """Everyone who may move now, and what they may do."""
    return {
        player: {
            do: option
            for do, option in OPTIONS[round.phases[0]](round, player).items()
            if not isinstance(option, Barred)
        }
        for player in movers(round)
    }


def apply(round: RoundState, move: Move) -> RoundState:
    _check(round, move.player, move.choice)
    round = replace(round, moves=(*round.moves, move))
    return _advance(APPLY[round.phases[0]](round, move))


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


def _check(round: RoundState, player: int, choice: Choice) -> None:
    if round.finished:
        raise Refused("out_of_turn", _("The round is over."))
    if player not in movers(round):
        raise Refused("out_of_turn", _("It is another player's turn."))
    option = OPTIONS[round.phases[0]](round, player).get(choice.do)
    if option is None:
        allowed = ", ".join(legal(round)[player])
        raise Refused("illegal_move", _("The move now must be one of: %(moves)s."), moves=allowed)
    if isinstance(option, Barred):
        raise Refused("illegal_move", option.reason)
    if isinstance(option, Range) and not option.min <= choice.amount <= option.max:
        text = _("The amount must be from %(min)s to %(max)s.")
        raise Refused("illegal_move", text, min=option.min, max=option.max)


def _advance(round: RoundState) -> RoundState:
    while round.phases and not round.waiting:
        phases = round.phases[1:]
        if len(round.still_in) == 1:
            phases = phases[-1:]  # All the others have folded: straight to the showdown.
        round = replace(round, phases=phases)
        if phases:
            round = BEGIN[phases[0]](round)
    return round
