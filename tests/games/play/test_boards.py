import pytest

from games.play.boards import counts_for_accuracy, counts_on_boards
from games.play.seat import Participant

from .evening import EAST, NORTH, Evening, person


def counts(rival, **given):
    """For chips, and for accuracy."""
    terms, players = Evening(**given).table.terms, [person(NORTH), rival]
    return counts_on_boards(terms, players), counts_for_accuracy(terms, players)


def test_a_public_round_between_people_with_accounts_counts_on_every_board():
    assert counts(person(EAST)) == (True, True)


def test_a_round_for_points_counts_for_accuracy_alone():
    assert counts(person(EAST), for_points=True) == (False, True)


@pytest.mark.parametrize("term", ["private", "hints", "house_banks"])
def test_a_round_in_private_with_hints_or_against_the_house_counts_on_none(term):
    assert counts(person(EAST), game="klondike", **{term: True}) == (False, False)


@pytest.mark.parametrize(
    "rival",
    [
        Participant("Bot Pip", level="steady"),
        Participant("guest", EAST, guest=True),
        Participant("program", EAST, program=True),
    ],
    ids=lambda who: who.name,
)
def test_a_round_with_a_bot_a_guest_or_a_program_counts_for_nobody(rival):
    assert counts(rival) == (False, False)
