import pytest

from clubs.tournament.commands.entering import Join
from clubs.tournament.scoring import points, prizes
from tests.clubs.tournament.drive import Run


@pytest.mark.parametrize(
    ("places", "expected"),
    [
        ([1, 2, 3, 4, 5], [100, 75, 50, 25, 0]),
        ([2, 1], [0, 100]),
        ([1, 2, 3, 4], [100, 67, 33, 0]),
        ([1, 1, 1], [50, 50, 50]),
        ([1, 1, 3, 4, 4], [88, 88, 50, 13, 13]),  # 87.5 and 12.5 round up.
    ],
)
def test_points_are_the_share_of_the_others_below_with_an_equal_place_as_half(places, expected):
    assert points(places) == expected


@pytest.mark.parametrize(
    ("pool", "paid"), [(100, [50, 30, 20]), (0, [0, 0, 0]), (4, [3, 1, 0]), (99, [51, 29, 19])]
)
def test_prizes_are_rounded_down_with_the_odd_chips_to_the_winner(pool, paid):
    assert prizes(pool) == paid


def test_standings_go_by_points_then_chips_over_all_stages_then_who_entered_first():
    run = Run(4, stages=3).start()
    run.finish_stage(places={1: 2, 2: 2, 3: 2, 4: 1}, nets={1: -9, 2: -9, 3: 5, 4: 13})
    run.start().finish_stage(places={1: 1, 2: 1, 3: 1, 4: 1}, nets={3: -1, 4: -99})
    assert run.column("points") == {4: 150, 3: 83, 1: 83, 2: 83}
    assert run.column("chips") == {4: -86, 3: 4, 1: -9, 2: -9}
    assert run.order == [4, 3, 1, 2]


def test_a_late_entrant_scores_nothing_for_the_stage_that_they_missed():
    run = Run(4, table_size=5).start()
    run.do(Join(5))
    run.finish_stage()
    assert run.column("played") == {1: True, 2: True, 3: True, 4: True, 5: False}
    run.start().finish_stage(places={5: 1, 1: 5})
    assert run.column("points") == {2: 67 + 75, 1: 100, 5: 100, 3: 33 + 50, 4: 25}


def test_the_final_gives_the_top_places_and_no_points_and_the_standings_part_its_ties():
    run = Run(5, stages=1, table_size=5, entry=21).start()
    run.finish_stage()
    assert set(run.start().column("prize").values()) == {0}
    run.finish_stage(places={5: 1, 4: 2, 3: 2, 2: 4, 1: 4}, nets={5: 70})
    assert run.column("place") == {5: 1, 3: 2, 4: 3, 1: 4, 2: 5}
    assert run.column("prize") == {5: 53, 3: 31, 4: 21, 1: 0, 2: 0}
    assert run.column("points") == {1: 100, 2: 75, 3: 50, 4: 25, 5: 0}
    assert run.column("chips")[5] == 0


def test_those_who_miss_the_final_follow_its_last_place_whatever_their_points():
    run = Run(4, stages=1).start()
    run.finish_stage(idle={1})
    run.start().finish_stage()
    assert run.order == [2, 3, 4, 1]
