"""One puzzle: a draw to a straight wins 1 in 3, and the pair of tens 36 in 216."""

from games.strategy.puzzles import USUAL
from games.strategy.setups import Held, Setup

POSITION = Setup(USUAL, (Held("KKKA9"), Held("KQJTT")), player=1, throws=2)
RIGHT, OBVIOUS = {"keep": [0, 1, 2, 3]}, {"keep": [3, 4]}


def words(response):
    return " ".join(response.text.split())
