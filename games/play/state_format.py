"""A table as the JSON in `Table.state`. This is a stored format, and it holds the secrets.

A round is stored as its record and replayed on reading, so the inside of `Round` is free to change,
but a move that was once legal must stay so. The other values are stored under their fields' names:
a new field needs a default, and a renamed one a new format.
"""

import orjson

from games.play.deal import Deal
from games.play.seat import Leaving, Participant, Score, SeatState
from games.play.table import Ending, TableState, Terms
from games.rules.fair import Proof
from games.rules.fields import Json
from games.rules.house_rules import read_rules
from games.rules.record import read_record, write_record

FORMAT = 1


def write_state(table: TableState) -> str:
    deal = table.deal and vars(table.deal) | {"round": write_record(table.deal.round)}
    state = vars(table) | {"format": FORMAT, "deal": deal}
    del state["effects"]
    return orjson.dumps(state).decode()


def read_state(text: str) -> TableState:
    state = orjson.loads(text)
    if (found := state.pop("format")) != FORMAT:
        raise ValueError(f"Table state of format {found} is newer than this version.")
    values: Json = {
        **state,
        "terms": Terms(**state["terms"] | {"rules": read_rules(state["terms"]["rules"])}),
        "host": state["host"] and Participant(**state["host"]),
        "seats": tuple(map(_read_seat, state["seats"])),
        "scores": tuple(
            Score(**score | {"who": Participant(**score["who"])}) for score in state["scores"]
        ),
        "deal": state["deal"] and _read_deal(state["deal"]),
        "ending": state["ending"] and Ending(state["ending"]),
        "removed": tuple(state["removed"]),
    }
    return TableState(**values)


def _read_seat(seat: Json) -> SeatState:
    leaving = seat["leaving"] and Leaving(seat["leaving"])
    values: Json = {**seat, "who": Participant(**seat["who"]), "leaving": leaving}
    return SeatState(**values)


def _read_deal(deal: Json) -> Deal:
    values: Json = {
        **deal,
        "seats": tuple(deal["seats"]),
        "players": tuple(Participant(**who) for who in deal["players"]),
        "round": read_record(deal["round"]).round,
        "proof": Proof(deal["proof"]["secret"], tuple(deal["proof"]["seeds"])),
    }
    return Deal(**values)
