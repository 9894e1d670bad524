import json
import os
import subprocess
import sys

import pytest
from django.conf import settings

from tests.games.rules.test_records import ROUNDS, load

from .records import run, saved

RECORD = load("legal/kicker-decides.json")
LINE = json.dumps(RECORD)
REPLAYED = {"stacks": [105, 95], "hands": ["four_of_a_kind"] * 2, "proof": "absent"}
REPLAY = [sys.executable, settings.BASE_DIR / "manage.py", "replay"]


def test_json_has_a_line_for_each_file_in_order():
    paths = [ROUNDS / "legal" / name for name in ("kicker-decides.json", "proved.json")]
    code, lines, errors = run("replay", "--json", *paths)
    first, second = map(json.loads, lines)
    assert (code, errors, first) == (0, "", REPLAYED)
    assert (second["stacks"], second["proof"]) == ([11, 9], "valid")


def test_people_get_the_stacks_and_the_hands():
    path = ROUNDS / "legal/all-fold.json"
    players = "north 54 (+4), 99TJQ, one pair; east 48 (-2), folded; south 48 (-2), folded"
    assert run("replay", path) == (0, [f"{path}: {players}. No proof."], "")


def test_a_name_cannot_steer_the_terminal(tmp_path):
    _, (line,), _ = run("replay", saved(tmp_path, LINE.replace("north", r"\u001b[2J\n\ud800")))
    assert r"\x1b[2J\n\ud800 105" in line


def test_a_refused_move_is_named():
    name = "refused/second-raise.json"
    move, message = load(name)["refused_move"], "No raise is left in this betting round."
    code, (line,), errors = run("replay", "--json", ROUNDS / name)
    assert (code, json.loads(line)) == (1, {"error": {"move": move, "message": message}})
    assert errors == f"{ROUNDS / name}: refused at move {move}, counting from 0. {message}\n"


@pytest.mark.parametrize("bad", ["{oops", "[]", "x" * 1_000_001], ids=["broken", "list", "long"])
def test_a_bad_line_does_not_stop_the_good_ones(tmp_path, bad):
    path = saved(tmp_path, f"{LINE}\n\n{bad}\n{LINE}\n")
    code, lines, errors = run("replay", "--json", path)
    before, refused, after = map(json.loads, lines)
    assert (code, before, after, refused["error"]["move"]) == (1, REPLAYED, REPLAYED, None)
    assert errors.startswith(f"{path}, line 3: refused.")


@pytest.mark.parametrize(
    "content",
    [
        pytest.param(LINE.encode("utf-8-sig"), id="BOM"),
        pytest.param(LINE.encode("utf-16"), id="UTF-16"),
        pytest.param(LINE.encode("utf-16-be"), id="UTF-16 without a BOM"),
        pytest.param(json.dumps(RECORD, indent=2).replace("\n", "\r\n"), id="CRLF"),
        pytest.param(f"\n\n{LINE}\r\n \r\n", id="blank lines"),
        pytest.param(LINE.upper(), id="upper case"),
        pytest.param(LINE.lower(), id="lower case"),
    ],
)
def test_a_record_reads_the_same_however_it_was_saved(tmp_path, content):
    assert run("replay", "--json", saved(tmp_path, content)) == (0, [json.dumps(REPLAYED)], "")


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        pytest.param("", "The file is empty", id="empty"),
        pytest.param(b"\x89PNG\r\n\x1a\n" + bytes(range(256)), "not JSON", id="binary"),
        pytest.param(LINE[:-9], "not JSON", id="cut short"),
        pytest.param("[" * 100_000, "levels deep", id="deep"),
        pytest.param("[\n" + "0,\n" * 400_000 + "0]", "1000000 characters", id="too large"),
    ],
)
def test_a_bad_file_is_named_with_the_cause(tmp_path, content, cause):
    path = saved(tmp_path, content)
    code, lines, errors = run("replay", path)
    assert (code, lines) == (1, [])
    assert errors.startswith(f"{path}: refused.")
    assert cause in errors


@pytest.mark.parametrize(
    "content",
    [
        pytest.param(json.dumps([RECORD] * 2, indent=2), id="jq -s"),
        pytest.param(json.dumps([RECORD] * 2), id="jq -cs"),
        pytest.param(f"[\n{LINE},\n{LINE}\n]\n", id="a record on each line"),
        pytest.param(json.dumps([RECORD] * (1 + 1_000_000 // len(LINE))), id="over the limit"),
    ],
)
def test_an_array_of_records_is_refused_with_the_way_to_split_it(tmp_path, content):
    path = saved(tmp_path, content)
    advice = "This is a JSON array. Put one record on each line, as jq -c '.[]' does."
    assert run("replay", path) == (1, [], f"{path}: refused. {advice}\n")


@pytest.mark.parametrize(("name", "cause"), [("missing", "No such file"), ("", "Is a directory")])
def test_a_file_that_cannot_be_read_does_not_stop_the_next(tmp_path, name, cause):
    code, lines, errors = run("replay", "--json", tmp_path / name, saved(tmp_path, LINE))
    refused, replayed = map(json.loads, lines)
    assert (code, replayed) == (1, REPLAYED)
    assert cause in refused["error"]["message"]
    assert errors.startswith(f"{tmp_path / name}: refused. The file cannot be read: {cause}")


def test_a_dash_reads_standard_input():
    output = subprocess.check_output([*REPLAY, "--json", "-"], input=f"{LINE}\n" * 2, text=True)
    assert list(map(json.loads, output.splitlines())) == [REPLAYED] * 2


def test_a_closed_pipe_ends_it_quietly(tmp_path):
    reader, writer = os.pipe()
    os.close(reader)
    ended = subprocess.run([*REPLAY, saved(tmp_path, LINE)], stdout=writer, stderr=subprocess.PIPE)
    os.close(writer)
    assert (ended.returncode, ended.stderr) == (141, b"")
