"""What a bot does on its turn."""

from collections import Counter
from enum import StrEnum
from random import Random

from games.rules import flow
from games.rules.hands import DICE, Kind
from games.rules.moves import Choice, Do, Keep
from games.rules.round import Round


class Level(StrEnum):
    EASY = "easy"
    STEADY = "steady"
    SHARP = "sharp"


def choose(round: Round, player: int, level: Level, random: Random) -> Choice:
    """A legal choice for `player`, who must be to move."""
    options = flow.legal(round)[player]
    throw = options.get(Do.THROW)
    if Do.STAND in options and isinstance(throw, Keep):
        if level is Level.EASY and random.random() < 0.3:
            return Choice(Do.STAND)
        return _keep_what_matches(round, player, throw.locked)
    if Do.CALL in options:
        return Choice(Do.CALL)
    return flow.quietest(round, player)


def _keep_what_matches(round: Round, player: int, locked: tuple[int, ...]) -> Choice:
    dice = round.players[player].dice
    counts = Counter(dice)
    keep = tuple(n for n, face in enumerate(dice) if counts[face] > 1 or n in locked)
    if len(keep) == DICE or round.hand(player).kind is Kind.STRAIGHT:
        return Choice(Do.STAND)
    return Choice(Do.THROW, keep)
