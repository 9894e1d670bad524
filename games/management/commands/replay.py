import json
import sys
from collections.abc import Iterator
from typing import Any

from django.core.management.base import BaseCommand, CommandParser

from games.rules import record_files
from games.rules.record import Record, RefusedMove, replay
from games.rules.refusal import Refused


class Command(BaseCommand):
    help = "Play round records through the rules, and check their result and proof."
    requires_system_checks = []

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("--json", action="store_true", help="one line of JSON for each record")
        parser.add_argument(
            "files", nargs="+", metavar="FILE", help="one record, or one on each line; - is stdin"
        )

    def handle(self, *args: str, **options: Any) -> None:
        refused = False
        for name in options["files"]:
            for place, outcome in outcomes(name):
                refused |= isinstance(outcome, Refused)
                if options["json"]:
                    self.stdout.write(json.dumps(for_programs(outcome)))
                if isinstance(outcome, Refused):
                    self.stderr.write(printable(f"{place}: {for_people(outcome)}"))
                elif not options["json"]:
                    self.stdout.write(printable(f"{place}: {for_people(outcome)}"))
        if refused:
            sys.exit(1)


def outcomes(name: str) -> Iterator[tuple[str, Record | Refused]]:
    try:
        with open(0 if name == "-" else name, "rb", closefd=name != "-") as file:
            for line, source in record_files.sources(file):
                place = f"{name}, line {line}" if line else name
                try:
                    yield place, replay(record_files.parse(source))
                except Refused as refusal:
                    yield place, refusal
    except (OSError, ValueError) as error:
        cause = getattr(error, "strerror", None) or error
        yield name, Refused("unreadable", "The file cannot be read: %(cause)s.", cause=cause)


def for_programs(outcome: Record | Refused) -> dict[str, object]:
    if isinstance(outcome, Refused):
        move = outcome.move if isinstance(outcome, RefusedMove) else None
        return {"error": {"move": move, "message": str(outcome)}}
    round = outcome.round
    return {
        "stacks": [player.stack for player in round.players],
        "hands": [round.hand(n).kind if p.dice else None for n, p in enumerate(round.players)],
        "proof": "valid" if outcome.proof else "absent",
    }


def for_people(outcome: Record | Refused) -> str:
    if isinstance(outcome, RefusedMove):
        return f"refused at move {outcome.move}, counting from 0. {outcome}"
    if isinstance(outcome, Refused):
        return f"refused. {outcome}"
    round = outcome.round
    kinds = {number: round.hand(number).kind.replace("_", " ") for number in round.still_in}
    players = (
        f"{name or f'player {number}'} {player.stack} ({round.net(number):+}), "
        + ("folded" if player.folded else f"{player.dice}, {kinds[number]}")
        for number, (name, player) in enumerate(zip(outcome.names, round.players, strict=True))
    )
    return f"{'; '.join(players)}. {'The proof is valid' if outcome.proof else 'No proof'}."


def printable(line: str) -> str:
    """Text from a file must not steer the terminal."""
    return "".join(each if each.isprintable() else ascii(each)[1:-1] for each in line)
