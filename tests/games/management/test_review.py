import json

import pytest

from games.rules.record import write_record
from tests.games.rules.builders import played
from tests.games.rules.test_records import ROUNDS

from .records import run, saved

NINES_FULL = "0 throw 999TT, 0 stand, 1 throw AAAAK, 1 stand"


def record(folder, moves, **given):
    return saved(folder, json.dumps(write_record(played([50, 50], moves, **given))))


def test_json_has_an_entry_for_every_throw_and_stand(tmp_path):
    code, (line,), _ = run("review", "--json", record(tmp_path, NINES_FULL))
    first, stand, _, last = json.loads(line)["moves"]
    assert code == 0
    assert first["chosen"] == first["best"] == pytest.approx(0.46435, abs=5e-6)
    assert first["advice"] == {"do": "throw", "keep": []}
    assert stand == {
        "move": 1,
        "player": 0,
        "chosen": pytest.approx(0.49, abs=0.005),
        "best": pytest.approx(0.55, abs=0.005),
        "advice": {"do": "throw", "keep": [0, 1, 2]},
        "exact": True,
    }
    assert (last["chosen"], last["best"], last["advice"]) == (1, 1, {"do": "stand"})


def test_json_splits_each_result_and_grades_each_call(tmp_path):
    moves = "0 open 1, 0 throw AAAAA, 1 throw 99TJQ, 0 check, 1 check, 0 stand, 1 stand, 0 bet 10"
    path = record(tmp_path, f"{moves}, 1 call", style="betting")
    line = json.loads(run("review", "--json", path)[1][0])
    winner, loser = line["players"]
    assert list(winner) == ["start", "luck", "own", "others", "end"]
    assert (winner["own"], winner["end"], loser["end"]) == (0, 1, 0)
    assert loser["own"] == -winner["others"] < 0
    call = {"move": 8, "player": 1, "amount": 10, "price": 10 / 22, "chance": 0, "cost": 10}
    assert line["calls"] == [call | {"exact": True}]


def test_people_are_told_what_was_better(tmp_path):
    path = record(tmp_path, "0 throw KKKKK, 0 stand, 1 throw AAAA9, 1 stand")
    assert run("review", path)[1][0::2] == [
        f"{path}, line 1: the chances at the start were player 0 46.4%, player 1 53.6%.",
        "  Move 3, player 1: Standing on AAAA9 wins 0.0%. "
        "Keeping AAAA of AAAA9 and throwing again wins 30.6%.",
        "  player 1: start 53.6%, luck -23.0%, own choices -30.6%, "
        "others' choices +0.0%, end 0.0%.",
    ]


@pytest.mark.parametrize(
    ("ending", "remark", "grade"),
    [
        ("0 bet 5, 1 call", "Called 5, which needed 25.0% to break even.", "was right"),
        (
            "0 bet 5, 1 fold",
            "Folded rather than call 5, which needed 25.0% to break even.",
            "gave away 15.00 chips",
        ),
        ("0 check, 1 fold", "Folded when checking was free.", "gave away 10.00 chips"),
    ],
)
def test_people_get_the_price_against_the_chance(tmp_path, ending, remark, grade):
    moves = f"0 open 5, 0 throw KKKKK, 1 throw AAAAA, 0 check, 1 check, 0 stand, 1 stand, {ending}"
    _, lines, _ = run("review", record(tmp_path, moves, style="betting"))
    assert lines[-4:-2] == [
        "  Move 6, player 1: Standing on AAAAA wins 100.0%. Nothing was better.",
        f"  Move 8, player 1: {remark} The chance was 100.0%. That {grade}.",
    ]


def test_an_approximate_chance_says_so():
    path = ROUNDS / "legal/all-fold.json"
    assert "north about 33." in run("review", path)[1][0]
    assert not json.loads(run("review", "--json", path)[1][0])["moves"][0]["exact"]


def test_a_record_is_refused_as_replay_refuses_it():
    path = ROUNDS / "refused/fourth-throw.json"
    refusal = run("review", "--json", path)
    assert refusal[0] == 1
    assert refusal == run("replay", "--json", path)
