"""The `hint` frame, which goes only to the player who asked."""

from games.play import dealing
from games.play.commands import checks
from games.play.table import TableState
from games.rules.fields import Json
from games.rules.refusal import Refused
from games.rules.refusal import gettext_noop as _
from games.strategy import coach


def hint_frame(table: TableState, user: int, turn: str) -> Json:
    seat = checks.seated(table, user)
    checks.current(table, turn)
    if not table.terms.hints:
        raise Refused("no_hints", _("This table plays without hints."))
    deal, player = dealing.place(table, seat)
    frame: Json = {"type": "hint", "turn": turn}
    match coach.hint(deal.round, player):
        case coach.ThrowHint(advice=advice) as hint:
            best = {"do": advice.do, "keep": advice.keep}
            return frame | {
                "advice": best,
                "chance": hint.best,
                "side_pot": hint.side_pot,
                "exact": hint.exact,
            }
        case coach.CallHint() as call:
            return frame | {"price": call.price, "chance": call.chance, "exact": call.exact}
    chances = coach.chances(deal.round)
    return frame | {"chance": chances.players[player], "exact": chances.exact}
