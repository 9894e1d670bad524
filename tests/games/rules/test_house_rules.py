import pytest
from msgspec.structs import asdict

from games.rules.refusal import Refused

from .builders import rules

COMMON = {"kept_dice": "locked", "high_die": True, "min_bet": 1, "max_bet": 10, "raises": 1}


def test_poker_dice_defaults():
    assert asdict(rules()) == COMMON | {
        "game": "poker_dice",
        "style": "pot",
        "throws": 3,
        "kickers": True,
        "straights": "below_full_house",
        "ties": "reroll",
    }


def test_klondike_defaults():
    assert asdict(rules("klondike")) == COMMON | {
        "game": "klondike",
        "style": "bank",
        "throws": 1,
        "kickers": False,
        "straights": "none",
        "ties": "banker",
    }


def test_defaults_follow_other_rules():
    assert rules("klondike", style="pot").ties == "reroll"
    assert rules(min_bet=7).max_bet == 70


@pytest.mark.parametrize(
    ("given", "key"),
    [
        ({"game": "craps"}, "game"),
        ({"game": None}, "game"),
        ({"wild": "aces"}, "wild"),
        ({"style": "bank"}, "style"),
        ({"game": "klondike", "style": "betting"}, "style"),
        ({"throws": 0}, "throws"),
        ({"throws": 4}, "throws"),
        ({"throws": True}, "throws"),
        ({"style": "betting", "throws": 2}, "throws"),
        ({"game": "klondike", "throws": 2}, "throws"),
        ({"kept_dice": ["free"]}, "kept_dice"),
        ({"kickers": 1}, "kickers"),
        ({"high_die": "yes"}, "high_die"),
        ({"game": "klondike", "straights": "below_full_house"}, "straights"),
        ({"ties": "push"}, "ties"),
        ({"game": "klondike", "ties": "split"}, "ties"),
        ({"min_bet": 0}, "min_bet"),
        ({"min_bet": 1.5}, "min_bet"),
        ({"min_bet": 5, "max_bet": 4}, "max_bet"),
        ({"raises": 5}, "raises"),
        ({"raises": -1}, "raises"),
    ],
)
def test_a_refusal_names_the_key(given, key):
    with pytest.raises(Refused, match=key) as refusal:
        rules(**given)
    assert refusal.value.values["key"] == key
