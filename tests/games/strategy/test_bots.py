from random import Random

from hypothesis import given, settings
from hypothesis import strategies as st

from games.rules import flow
from games.rules.fair import Proof
from games.rules.moves import Do, Move
from games.strategy.bots import Level, choose
from tests.games.rules.builders import any_rules, random_choice


@settings(max_examples=150, derandomize=True, deadline=None)
@given(any_rules(), st.lists(st.integers(1, 25), min_size=2, max_size=8), st.integers())
def test_every_level_has_a_legal_choice_wherever_play_leads(rules, chips, seed):
    random = Random(seed)
    if rules.style == "bank":
        chips[0] = max(chips[0], len(chips) - 1)
    proof = Proof(random.randbytes(32).hex(), ("",) * len(chips))
    round = flow.begin(rules, chips)
    while not round.finished:
        player, options = random.choice(list(flow.legal(round).items()))
        choices = [choose(round, player, level, random) for level in Level]
        assert all(choice.do in options for choice in choices)
        rounds = []
        for choice in [*choices, random_choice(options, random)]:
            dice = proof.dice(round, player, choice) if choice.do is Do.THROW else ""
            rounds.append(flow.apply(round, Move(player, choice, dice)))
        round = random.choice(rounds)
