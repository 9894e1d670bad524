from msgspec.structs import asdict

from games.models.variant import Variant
from games.rules.validation import read_rules

FIRST_VARIANTS: dict[str, tuple[str, dict[str, object]]] = {
    "poker-dice": ("Poker Dice", {}),
    "poker-dice-split": ("Poker Dice, ties split", {"ties": "split"}),
    "poker-dice-no-kickers": ("Poker Dice, no kickers", {"kickers": False}),
    "poker-dice-betting": ("Poker Dice with betting", {"style": "betting"}),
    "poker-dice-betting-split": (
        "Poker Dice with betting, ties split",
        {"style": "betting", "ties": "split"},
    ),
    "klondike": ("Klondike", {"game": "klondike"}),
    "klondike-pot": ("Klondike for a pot", {"game": "klondike", "style": "pot"}),
    "poker-dice-wild": ("Poker Dice, aces wild", {"wild": "A"}),
    "poker-dice-leader": ("Poker Dice, leader sets the throws", {"leader_sets_throws": True}),
    "indian-dice": (
        "Indian Dice",
        {"faces": "pips", "wild": "1", "straights": "none", "leader_sets_throws": True},
    ),
    "dice-poker": ("Dice Poker", {"style": "betting", "throws": 2, "faces": "pips"}),
    "klondike-hall": (
        "Klondike, gambling hall",
        {"game": "klondike", "layout": True, "high_die": False},
    ),
}
HOUSE_BANKS = {"klondike-hall"}
HOST_MAY_CHANGE = ["kickers", "ties"]


def make_first_variants() -> None:
    """Only a site with no variant at all gets them, so an admin's edits and deletions last."""
    if not Variant.objects.exists():
        for slug, (title, given) in FIRST_VARIANTS.items():
            rules = read_rules({"game": "poker_dice", **given})
            terms = {"house_banks": slug in HOUSE_BANKS, "host_may_change": HOST_MAY_CHANGE}
            Variant.objects.create(slug=slug, title=title, **terms, **asdict(rules))
