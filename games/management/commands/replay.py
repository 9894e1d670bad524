from games.management.record_command import RecordCommand, names
from games.rules.record import Record


class Command(RecordCommand):
    help = "Play round records through the rules, and check their result and proof."

    def for_programs(self, record: Record) -> dict[str, object]:
        round = record.round
        return {
            "stacks": [player.stack for player in round.players],
            "hands": [round.hand(n).kind if p.dice else None for n, p in enumerate(round.players)],
            "proof": "valid" if record.proof else "absent",
        }

    def for_people(self, record: Record) -> list[str]:
        round = record.round
        kinds = {number: round.hand(number).kind.replace("_", " ") for number in round.still_in}
        players = (
            f"{name} {player.stack} ({round.net(number):+}), "
            + ("folded" if player.folded else f"{player.dice}, {kinds[number]}")
            for number, (name, player) in enumerate(zip(names(record), round.players, strict=True))
        )
        return [f"{'; '.join(players)}. {'The proof is valid' if record.proof else 'No proof'}."]
