"""A line of chips over time, as coordinates for a template to draw."""

from collections.abc import Sequence
from dataclasses import dataclass
from datetime import date

SIZE = 1000  # The SVG's width and height, which it stretches to its place on the page.


@dataclass(frozen=True)
class Chart:
    points: Sequence[tuple[int, int]]  # A step in time, and the chips by then. At least two steps.
    since: date
    until: date
    rounds: int = 0  # If the steps are rounds rather than days.

    @property
    def start(self) -> int:
        return self.points[0][1]

    @property
    def end(self) -> int:
        return self.points[-1][1]

    @property
    def high(self) -> int:
        return max(chips for _, chips in self.points)

    @property
    def low(self) -> int:
        return min(chips for _, chips in self.points)

    @property
    def line(self) -> str:
        first, last, high, low = self.points[0][0], self.points[-1][0], self.high, self.low
        return " ".join(
            f"{_between(first, step, last)},{_between(high, chips, low)}"
            for step, chips in self.points
        )

    @property
    def zero(self) -> int | None:
        """How far down breaking even is, if it is in the picture."""
        return _between(self.high, 0, self.low) if self.low <= 0 <= self.high else None


def _between(first: int, value: int, last: int) -> int:
    return SIZE // 2 if first == last else round(SIZE * (value - first) / (last - first))
