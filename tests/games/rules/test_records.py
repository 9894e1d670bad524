import json
from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from games.rules.record import RefusedMove, replay
from games.rules.refusal import Refused

from .builders import stacks

ROUNDS = Path(__file__).parent / "rounds"


def load(name):
    return json.loads((ROUNDS / name).read_text())


def names(folder):
    return sorted(f"{folder}/{path.name}" for path in (ROUNDS / folder).iterdir())


@pytest.mark.parametrize("name", names("legal"))
def test_a_legal_round_gives_its_result(name):
    record = load(name)
    expected = record.pop("result")["stacks"]
    assert stacks(replay(record).round) == expected


@pytest.mark.parametrize("name", names("refused"))
def test_a_refused_round_names_its_move(name):
    record = load(name)
    with pytest.raises(RefusedMove) as refusal:
        replay(record)
    assert refusal.value.move == record["refused_move"]


def changed(path, value):
    record = inner = load("legal/proved.json")
    for key in path[:-1]:
        inner = inner[key]
    inner[path[-1]] = value
    return record


@pytest.mark.parametrize(
    ("path", "value", "cause", "move"),
    [
        (["format"], 2, "format", None),
        (["format"], True, "format", None),
        (["rules"], [], "rules", None),
        (["players"], [{"stack": 5}], "2 to 10 players", None),
        (["players", 0, "stack"], 0, "stack", None),
        (["moves"], [{}] * 5001, "5000 moves", None),
        (["moves", 1, "keep"], [0, 0], "twice", 1),
        (["moves", 1, "keep"], [5], "keep", 1),
        (["moves", 2, "do"], "dance", "do", 2),
        (["moves", 3, "player"], True, "player", 3),
        (["result", "stacks"], [9, 11], r"moves give \[11, 9\]", None),
        (["proof", "scheme"], "md5", "scheme", None),
        (["proof", "secret"], "00" * 32, "does not match its commitment", None),
        (["proof", "seeds"], ["9f3c"], "each player", None),
        (["proof", "seeds"], ["9F3C", ""], "secret and seeds give", 0),
    ],
)
def test_a_wrong_record_names_its_cause(path, value, cause, move):
    with pytest.raises(Refused, match=cause) as refusal:
        replay(changed(path, value))
    assert getattr(refusal.value, "move", None) == move


def paths(value, path=()):
    if isinstance(value, dict | list):
        for key in value if isinstance(value, dict) else range(len(value)):
            yield (*path, key)
            yield from paths(value[key], (*path, key))


ANY_JSON = st.recursive(
    st.none() | st.booleans() | st.integers() | st.floats() | st.text(),
    lambda inner: st.lists(inner, max_size=3) | st.dictionaries(st.text(), inner, max_size=3),
    max_leaves=5,
)


@pytest.mark.generated
@settings(max_examples=400, derandomize=True, deadline=None)
@given(st.sampled_from(list(paths(load("legal/proved.json")))), ANY_JSON)
def test_any_json_anywhere_in_a_record_is_replayed_or_refused(path, value):
    try:
        record = replay(changed(path, value))
    except Refused:
        return
    assert stacks(record.round) == [11, 9]
