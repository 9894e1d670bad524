from games.models.variant import Variant
from games.rules.validation import read_rules, write_rules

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
}


def make_first_variants() -> None:
    """Only a site with no variant at all gets them, so an admin's edits and deletions last."""
    if not Variant.objects.exists():
        for slug, (title, given) in FIRST_VARIANTS.items():
            rules = read_rules({"game": "poker_dice", **given})
            Variant.objects.create(slug=slug, title=title, **write_rules(rules))
