"""A stored round as the snapshots that a live table would have had, and the coach's view."""

from collections.abc import Sequence
from dataclasses import asdict, replace
from itertools import accumulate

from games.frames.round_view import hand_view, round_view
from games.frames.snapshot import legal_view
from games.models import Round, RoundPlayer
from games.play.deal import Deal
from games.play.seat import Participant
from games.rules import flow
from games.rules.fair import Proof
from games.rules.fields import Json
from games.rules.record import read_record
from games.rules.round import RoundState
from games.strategy import coach


def played(row: Round) -> RoundState:
    """Whatever its proof says: a round that fails the check must still be open to view."""
    return read_record(row.record | {"proof": None}).round


def steps(row: Round, round: RoundState, players: Sequence[RoundPlayer]) -> Json:
    """One before the first move, and one after each. They share one list of the moves."""
    proof = Proof(row.record["proof"]["secret"], tuple(row.record["proof"]["seeds"]))
    seats, whos = (
        tuple(p.seat for p in players),
        tuple(Participant(str(p), p.user_id) for p in players),
    )
    rounds = accumulate(round.moves, flow.apply, initial=flow.begin(round.rules, round.stacks))
    deals = [Deal(row.number, seats, whos, each, proof, started=0, seconds=0) for each in rounds]
    deals[-1] = replace(deals[-1], void=row.void)
    views = [_step(deal) for deal in deals]
    moves = [view["round"].pop("moves") for view in views][-1]
    table = {"rules": vars(round.rules), "seats": max(seats) + 1, "rounds": 0, "started": True}
    return {"table": table, "moves": moves, "steps": views}


def _step(deal: Deal) -> Json:
    stacks = deal.round.stacks if deal.void else [player.stack for player in deal.round.players]
    return {
        "seats": [
            {"seat": seat, "name": who.name, "stack": stack, "bot": who.user is None}
            for seat, who, stack in zip(deal.seats, deal.players, stacks, strict=True)
        ],
        "round": round_view(deal),
        "legal": {} if deal.over else legal_view(deal),
    }


def coach_view(round: RoundState) -> Json:
    review = coach.review(round)
    return {
        "chances": [asdict(chances) for chances in review.chances],
        "throws": [
            asdict(verdict) | {"hand": hand_view(verdict.dice, round.rules), "cost": verdict.cost}
            for verdict in review.throws
            if not verdict.forced
        ],
        "calls": [asdict(verdict) for verdict in review.calls],
    }
