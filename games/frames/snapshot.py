"""The `state` frame: all that anybody may know of a table. It is the same for every reader."""

from games.frames.round_view import round_view
from games.play import timing
from games.play.chips import standings
from games.play.commands.seating import open_seats, why_no_top_up
from games.play.deal import Deal
from games.play.lineup import not_ready, status
from games.play.seat import SeatState
from games.play.table import TableState
from games.rules import flow
from games.rules.fair import commitment
from games.rules.fields import Json


def snapshot(table: TableState, now: float) -> Json:
    ends = timing.clock_ends(table)
    return {
        "type": "state",
        "version": table.version,
        "table": _table(table),
        "seats": [_seat(table, seat) for seat in table.seats],
        "round": table.deal and round_view(table.deal),
        "turn": table.turn,
        "due_in": None if ends is None else round(max(0, ends - now), 2),
        "legal": _legal(table),
        "standings": _standings(table),
    }


def _table(table: TableState) -> Json:
    terms = table.terms
    joinable = not table.ending and not table.match_begun
    seats = open_seats(table) if joinable else []
    keeps_a_seat = joinable and terms.private and not seats
    return {
        "code": table.code,
        "status": status(table),
        "rules": vars(terms.rules),
        "commitment": commitment(table.secret),
        "name": terms.name,
        "seats": terms.seats,
        "buy_in": terms.buy_in,
        "seconds": terms.seconds,
        "rounds": table.rounds,
        "private": terms.private,
        "hints": terms.hints,
        "rules_changed": terms.rules_changed,
        "host": table.host and table.host.name,
        "open_seats": seats,
        "host_can_sit": bool(open_seats(table, table.host) if keeps_a_seat else seats),
        "removed": [score.who.name for score in table.scores if score.who.user in table.removed],
        "started": table.started,
        "pause": table.pause,
        "last_round": table.ending_since is not None,
        "ending": table.ending,
        "rematch": table.rematch or None,
    }


def _seat(table: TableState, seat: SeatState) -> Json:
    return {
        "seat": seat.number,
        "name": seat.who.name,
        "stack": table.stack(seat),
        "bot": seat.who.user is None,
        "level": seat.who.level or None,
        "sitting_out": seat.out_from is not None,
        "absent": bool(table.deal and timing.absent(table.deal, seat)),
        "leaving": seat.leaving,
        "ready": seat.ready,
        "seed": seat.seed,  # So that its sender knows that it came in time.
        "can_top_up": not why_no_top_up(table, seat),
    }


def _legal(table: TableState) -> Json:
    if deal := table.in_play:
        return legal_view(deal)
    return {str(seat.number): {"ready": {}} for seat in not_ready(table)}


def legal_view(deal: Deal) -> Json:
    return {
        str(deal.seats[player]): {str(do): vars(option) for do, option in options.items()}
        for player, options in flow.legal(deal.round).items()
    }


def _standings(table: TableState) -> list[Json]:
    return [
        {
            "name": row.who.name,
            "place": row.place,
            "bought": row.bought,
            "chips": row.chips,
            "net": row.net,
            "evening": row.evening,
            "left_early": row.left_early,
        }
        for row in standings(table)
    ]
