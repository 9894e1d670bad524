"""Accuracy: the chance given away in each real decision, as a score from 0 to 100."""

from enum import IntEnum

PENALTY = 500  # So each percentage point of chance given away in a mean decision costs 5.


class Band(IntEnum):
    """The least accuracy in each. `benchmarks.accuracy` measures the bots that they are set by."""

    SHARP = 95
    STEADY = 70
    UNEVEN = 50
    EASY = 0


def accuracy(chance_lost: float, decisions: int) -> float:
    return max(0.0, 100 - PENALTY * chance_lost / decisions)


def band(accuracy: float) -> Band:
    """By the score as it is shown, to one decimal place."""
    return next(band for band in Band if round(accuracy, 1) >= band)
