import pytest
from django.utils import translation

from games.play.conflicts import conflicts

EVERY_TERM = {"house_banks": True, "first_to": 2, "throw_off": True, "for_points": True}


@pytest.mark.parametrize(
    ("style", "impossible"),
    [("pot", "house_banks"), ("betting", "house_banks"), ("bank", "first_to")],
)
def test_the_house_needs_a_bank_and_a_number_of_wins_needs_a_pot(style, impossible):
    assert set(conflicts(style, 1, **EVERY_TERM)) == {impossible}


@pytest.mark.parametrize("term", ["first_to", "throw_off", "for_points"])
def test_wins_a_throw_off_and_points_need_a_match(term):
    assert "Only a match" in conflicts("pot", **{term: 1})[term]


def test_wins_against_a_banker_are_not_mended_by_making_it_a_match():
    assert conflicts("bank", 0, first_to=2) == conflicts("bank", 6, first_to=2)


@pytest.mark.parametrize("style", ["pot", "bank"])
def test_a_term_that_is_off_conflicts_with_nothing(style):
    assert conflicts(style, **dict.fromkeys(EVERY_TERM, 0)) == {}


@pytest.mark.parametrize("style", ["pot", "bank"])
def test_what_to_change_is_said_in_the_readers_language(style):
    with translation.override("es"):
        for text in conflicts(style, **EVERY_TERM).values():
            assert translation.gettext(text) != text
