"""The `hint` frame, which goes only to the player who asked."""

from games.frames.base import Frame, View
from games.play import dealing
from games.play.commands import checks
from games.play.table import TableState
from games.rules.moves import MoveKind, Spot
from games.rules.refusal import Refused
from games.rules.refusal import gettext_noop as _
from games.strategy import coach


class Advice(View):
    do: MoveKind
    keep: tuple[int, ...]


class Hint(Frame, tag="hint"):
    turn: str
    chance: float
    exact: bool
    advice: Advice | None = None  # For a throw.
    side_pot: bool | None = None  # With the advice: whether it is for a side pot.
    price: float | None = None  # For a call.
    spots: dict[Spot, float] | None = None  # For a stake on a layout: the chance on each.


def hint_frame(table: TableState, user: int, turn: str) -> Hint:
    seat = checks.seated(table, user)
    checks.current(table, turn)
    if not table.terms.hints:
        raise Refused("no_hints", _("This table plays without hints."))
    deal, player = dealing.place(table, seat)
    match coach.hint(deal.round, player):
        case coach.ThrowHint(advice=best) as throw:
            return Hint(turn, throw.best, throw.exact, Advice(best.do, best.keep), throw.side_pot)
        case coach.CallHint() as call:
            return Hint(turn, call.chance, call.exact, price=call.price)
        case coach.StakeHint() as stake:
            return Hint(turn, stake.spots[stake.best], exact=True, spots=stake.spots)
    chances = coach.chances(deal.round)
    return Hint(turn, chances.players[player], chances.exact)
