import json
from random import Random

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from games.rules import flow
from games.rules.fair import Proof
from games.rules.moves import Move, MoveKind
from games.rules.record import replay, write_record

from .builders import any_rules, random_choice, stacks


@pytest.mark.generated
@settings(max_examples=600, derandomize=True, deadline=None)
@given(any_rules(), st.lists(st.integers(1, 25), min_size=2, max_size=8), st.integers())
def test_any_legal_play_keeps_every_chip_and_replays(rules, chips, seed):
    random = Random(seed)
    if rules.style == "bank":
        chips[0] = max(chips[0], len(chips) - 1)
    proof = Proof(random.randbytes(32).hex(), ("",) * len(chips))

    round = flow.begin(rules, chips)
    while not round.finished:
        legal = flow.legal(round)
        assert legal
        assert all(legal.values())
        player = random.choice(list(legal))
        choice = random_choice(legal[player], random)
        dice = proof.dice(round, player, choice) if choice.do is MoveKind.THROW else ""
        round = flow.apply(round, Move.of(player, choice, dice))
        assert min(stacks(round)) >= 0
        if not round.finished:
            returned = round.returned[1] if round.returned else 0
            assert sum(stacks(round)) + sum(b.amount for b in round.bets) - returned == sum(chips)

    assert sum(stacks(round)) == sum(chips)
    assert all(bet.amount > 0 for bet in round.bets)
    assert replay(json.loads(json.dumps(write_record(round, proof)))).round == round
