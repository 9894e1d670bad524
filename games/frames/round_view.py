"""A round as a page needs it, with every judgement made here: the browser knows no rule."""

from games.play.deal import Deal
from games.rules import pots, throwing
from games.rules.bank import BANKER
from games.rules.fair import commitment, write_proof
from games.rules.fields import Json
from games.rules.hands import hand
from games.rules.house_rules import HouseRules, Style
from games.rules.moves import MoveKind
from games.rules.round import Pot, RoundState


def round_view(deal: Deal) -> Json:
    round, over = deal.round, deal.over
    view = {
        "number": deal.number,
        "finished": over,
        "void": deal.void,
        "phase": None if over else round.phase,
        "throw": throwing.next_throw(round),
        "rerolls": round.rerolls,
        "banker": BANKER if round.rules.style is Style.BANK else None,
        "pot": 0 if over else round.pot,
        "seconds": deal.seconds,
        "commitment": commitment(deal.proof.secret),
        "players": [_player(deal, number) for number in range(len(deal.seats))],
        "to_beat": None if over else _to_beat(round),
        "moves": _moves(round),
    }
    if over:
        view["proof"] = write_proof(deal.proof)
    if round.finished:
        view["pots"] = [_pot(pot, round.rules) for pot in round.pots]
        view["stakes"] = [vars(stake) for stake in round.stakes]
        if round.returned:
            view["returned"] = {"player": round.returned[0], "amount": round.returned[1]}
    return view


def hand_view(dice: str, rules: HouseRules) -> Json | None:
    if not dice:
        return None
    made = hand(dice, rules)
    return {"kind": made.kind, "faces": made.faces, "made_of": made.made_of}


def _player(deal: Deal, number: int) -> Json:
    round, player = deal.round, deal.round.players[number]
    return {
        "seat": deal.seats[number],
        "name": deal.players[number].name,
        "seed": deal.proof.seeds[number],
        "dice": player.dice or None,
        "hand": hand_view(player.dice, round.rules),
        "kept": player.kept,
        "throws": player.throws,
        "paid": player.paid,
        "folded": player.folded,
        "net": round.net(number) if round.finished else None,
        "won": round.won(number),
    }


def _to_beat(round: RoundState) -> Json | None:
    rival = pots.to_beat(round)
    if rival is None:
        return None
    mover = round.waiting[0]
    level = pots.best(round, (mover, rival)) if round.players[mover].throws else (rival,)
    return {"player": rival, "beaten": level == (mover,), "tied": len(level) == 2}


def _moves(round: RoundState) -> list[Json]:
    moves = [move.written for move in round.moves]
    for bet in round.bets:
        if bet.kind in (MoveKind.CALL, MoveKind.RAISE):
            moves[bet.moves - 1] = moves[bet.moves - 1] | {"paid": bet.amount}
    return moves


def _pot(pot: Pot, rules: HouseRules) -> Json:
    return {
        "amount": pot.amount,
        "winners": [{"player": p, "amount": share} for p, share in pots.shares(pot).items()],
        "hand": hand_view(pot.dice, rules),
        "beaten": hand_view(pot.beaten, rules),
        "kicker": pots.kicker(pot, rules),
        "rerolled": pot.rerolled,
    }
