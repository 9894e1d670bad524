from tests.faults.evidence import Evidence

THROW = {"player": 0, "do": "throw", "dice": "QQ9TA", "at": "2026-03-01T20:00:00Z", "by": "player"}
AGAIN = THROW | {"dice": "KK9TA", "at": "2026-03-01T20:00:01Z"}


def faults(history):
    """Of a history, when a client asked for one throw and saw it."""
    evidence = Evidence()
    evidence.sent({"number": 1, "moves": []}, 0, {"do": "throw"})
    evidence.saw({"number": 1, "moves": [THROW]})
    return [fault.partition(":")[0] for fault in evidence.faults(history)]


def test_a_true_history_passes_with_a_move_that_nobody_saw():
    assert faults({1: [THROW, AGAIN | {"by": "clock"}]}) == []


def test_a_lost_move_is_found():
    assert faults({}) == faults({1: []}) == faults({1: [AGAIN]}) == ["Lost"]


def test_a_doubled_move_is_found():
    assert faults({1: [THROW, AGAIN]}) == ["Doubled"]
