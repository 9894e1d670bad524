"""Rounds at every stage of random play."""

from random import Random

from hypothesis import strategies as st

from games.rules import flow
from games.rules.moves import Choice, Move, MoveKind
from tests.games.rules.builders import any_rules, random_choice


def made(round, player, choice, new):
    """The round after a choice. If it is a throw, `new` has the faces that land."""
    before, new = round.players[player].dice, iter(new)
    dice = (before[n] if n in choice.keep else next(new) for n in range(5))
    return flow.apply(
        round, Move.of(player, choice, "".join(dice) if choice.do is MoveKind.THROW else "")
    )


def positions(rules, stacks, random):
    """Each stage of a round, the finished one last. Loaded dice make ties common."""
    faces = rules.face_order[: random.choice([2, 6])]
    round = flow.begin(rules, stacks)
    while not round.finished:
        yield round
        player, options = random.choice(list(flow.legal(round).items()))
        choice = random_choice(options, random)
        if choice.do is MoveKind.FOLD and MoveKind.CHECK in options:
            choice = Choice(MoveKind.CHECK)  # Else few rounds would reach their last throw.
        round = made(round, player, choice, random.choices(faces, k=5))
    yield round


@st.composite
def any_positions(draw):
    rules, stacks = draw(any_rules()), draw(st.lists(st.integers(1, 25), min_size=2, max_size=4))
    if rules.style == "bank":
        stacks[0] += len(stacks)
    return list(positions(rules, stacks, Random(draw(st.integers()))))
