from dataclasses import asdict

from games.management.record_command import RecordCommand, names
from games.rules.moves import Choice, MoveKind
from games.rules.record import Record
from games.strategy import coach
from games.strategy.review import Split, review


class Command(RecordCommand):
    help = "Show the chances behind each choice in round records, and what would have been better."

    def for_programs(self, record: Record) -> dict[str, object]:
        judged = review(record.round)
        return {
            "moves": [_entry(verdict) for verdict in judged.throws],
            "calls": [_call_entry(verdict) for verdict in judged.calls],
            "players": [asdict(split) for split in judged.players],
        }

    def for_people(self, record: Record) -> list[str]:
        judged, players, moves = review(record.round), names(record), record.round.moves
        start = judged.chances[0]
        chances = zip(players, start.players, strict=True)
        first = ", ".join(f"{name} {_percent(chance, start.exact)}" for name, chance in chances)
        remarks = {v.move: _on_throw(v, moves[v.move].choice) for v in judged.throws if v.dice}
        remarks |= {verdict.move: _on_call(verdict) for verdict in judged.calls}
        splits = zip(players, judged.players, strict=True)
        return [
            f"the chances at the start were {first}.",
            *(f"Move {n}, {players[moves[n].player]}: {remarks[n]}" for n in sorted(remarks)),
            *(f"{name}: {_on_split(split, judged.exact)}" for name, split in splits),
        ]


def _entry(verdict: coach.ThrowVerdict) -> dict[str, object]:
    advice = verdict.advice
    return {
        "move": verdict.move,
        "player": verdict.player,
        "chosen": verdict.chosen,
        "best": verdict.best,
        "advice": {"do": advice.do}
        | ({"keep": advice.keep} if advice.do is MoveKind.THROW else {}),
        "exact": verdict.exact,
    }


def _call_entry(verdict: coach.CallVerdict) -> dict[str, object]:
    hint = verdict.hint
    return {
        "move": verdict.move,
        "player": verdict.player,
        "amount": hint.amount,
        "price": hint.price,
        "chance": hint.chance,
        "cost": verdict.cost,
        "exact": hint.exact,
    }


def _on_throw(verdict: coach.ThrowVerdict, choice: Choice) -> str:
    def wins(choice: Choice, chance: float) -> str:
        return f"{_doing(choice, verdict.dice)} wins {_percent(chance, verdict.exact)}."

    better = wins(verdict.advice, verdict.best) if verdict.cost else "Nothing was better."
    return f"{wins(choice, verdict.chosen)} {better}"


def _doing(choice: Choice, dice: str) -> str:
    if choice.do is MoveKind.STAND:
        return f"Standing on {dice}"
    kept = "".join(dice[position] for position in choice.keep)
    return f"Keeping {kept or 'none'} of {dice} and throwing again"


def _on_call(verdict: coach.CallVerdict) -> str:
    hint = verdict.hint
    chance = f"The chance was {_percent(hint.chance, hint.exact)}."
    grade = "That was right." if verdict.right else f"That gave away {verdict.cost:.2f} chips."
    if not hint.amount:
        return f"Folded when checking was free. {chance} {grade}"
    did = "Called" if verdict.called else "Folded rather than call"
    return f"{did} {hint.amount}, which needed {hint.price:.1%} to break even. {chance} {grade}"


def _on_split(split: Split, exact: bool) -> str:
    return (
        f"start {split.start:.1%}, luck {split.luck:+.1%}, own choices {split.own:+.1%}, "
        f"others' choices {split.others:+.1%}, end {split.end:.1%}{'' if exact else ', roughly'}."
    )


def _percent(chance: float, exact: bool) -> str:
    return f"{chance:.1%}" if exact else f"about {chance:.1%}"
