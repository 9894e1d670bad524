"""A process that reviews rounds for a server, so that the solver never holds the server's GIL.

It says `READY`, then reads a record from each line of its input and answers with a line of JSON: a
`Judgement`, or a string that says what went wrong. It ends with its input, and so never outlives
the server.
"""

import os
import signal
import sys
import traceback
from dataclasses import replace

from msgspec import json

from games.rules.fields import Fields
from games.rules.record import read_record
from games.rules.values import Value
from games.strategy.coach import ThrowVerdict
from games.strategy.review import Review, review
from games.strategy.scorecard import MIN_SLIP, Scorecard, decisions, scorecard

NICENESS = 10  # Tables come first.
READY = b"ready\n"


class Judgement(Value):
    review: Review  # Less the first throws, which leave nothing to say.
    scorecards: list[Scorecard]  # In playing order.
    slips: list[ThrowVerdict]


def judge(record: Fields) -> Judgement:
    round = read_record({**record, "proof": None}).round  # A round's page checks the proof.
    judged, players = review(round), range(len(round.players))
    made = [verdict for player in players for verdict in decisions(round, judged, player)]
    return Judgement(
        review=replace(judged, throws=tuple(each for each in judged.throws if not each.forced)),
        scorecards=[scorecard(round, judged, player) for player in players],
        slips=[verdict for verdict in made if verdict.cost >= MIN_SLIP],
    )


def main() -> None:
    os.nice(NICENESS)
    signal.signal(signal.SIGPIPE, signal.SIG_DFL)
    _say(READY)
    for line in sys.stdin.buffer:
        try:
            answer = json.encode(judge(json.decode(line)))
        except Exception:
            answer = json.encode(traceback.format_exc())
        _say(answer + b"\n")


def _say(line: bytes) -> None:
    sys.stdout.buffer.write(line)
    sys.stdout.buffer.flush()


if __name__ == "__main__":
    main()
