import io
import json
import re
from pathlib import Path

import pytest

from games.rules import flow
from games.rules.fair import Proof
from games.rules.moves import Move
from games.rules.record import write_record

from .builders import played

MANUAL = Path(__file__).parents[3] / "docs" / "fair-dice.md"


@pytest.mark.parametrize("given", [{}, {"faces": "pips"}, {"game": "klondike", "style": "pot"}])
def test_the_manuals_script_checks_a_record(given, monkeypatch):
    def check(record):
        monkeypatch.setattr("sys.stdin", io.StringIO(json.dumps(record)))
        exec(re.search("```python(.*?)```", MANUAL.read_text(), re.DOTALL)[1], {})

    round, proof = played([9, 9], throws=1, **given), Proof("5a" * 32, ("9f3c", ""))
    while not round.finished:
        player = round.waiting[0]
        throw = flow.default_move(round, player)
        round = flow.apply(round, Move.of(player, throw, proof.dice(round, player, throw)))
    check(write_record(round, proof))
    with pytest.raises(AssertionError):
        check(write_record(round, Proof(proof.secret, ("", ""))))
