"""Which fault comes where. The seed decides it all."""

from collections import Counter
from enum import StrEnum

NEW_POINT = 0.12  # The chance of a fault at a point that has had none yet,
EDGE = 0.1  # or else at the start or the commit of a transaction,
INSIDE = 0.004  # or else in the middle of one, which may have a hundred statements.


class Fault(StrEnum):
    CUT_BEFORE = "connection cut before a statement"
    CUT_AFTER = "connection cut before its answer"
    KILLED_BEFORE = "process killed before a statement"
    KILLED_AFTER = "process killed before its answer"
    ERROR = "statement fails"
    NO_CONNECTION = "connection refused"
    SECOND_PROCESS = "second process cuts in"
    STALE_COPY = "stale copy of a table"
    PUBLISH_LOST = "publish lost"
    PUBLISH_DOUBLED = "publish doubled"
    PUBLISH_LATE = "publish out of order"


class Chance:
    """A point is a place where the code waits, with the calls that led there."""

    def __init__(self, random):
        self.random = random
        self.counts = Counter()
        self.met, self.failed = set(), set()
        self.transcript = []  # Each fault and its point, in order.

    def fault(self, point, kinds, usually=EDGE):
        self.met.add(point)
        if self.random.random() >= (usually if point in self.failed else max(usually, NEW_POINT)):
            return None
        kind = self.random.choice(kinds)
        self.failed.add(point)
        self.counts[kind] += 1
        self.transcript.append((kind, point))
        return kind
