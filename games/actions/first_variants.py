from msgspec.structs import asdict

from games.models.variant import Variant
from games.rules.validation import read_rules
from games.wording.stock import VARIANT_TITLES

FIRST_VARIANTS: dict[str, dict[str, object]] = {
    "poker-dice": {},
    "poker-dice-split": {"ties": "split"},
    "poker-dice-no-kickers": {"kickers": False},
    "poker-dice-betting": {"style": "betting"},
    "poker-dice-betting-split": {"style": "betting", "ties": "split"},
    "klondike": {"game": "klondike"},
    "klondike-pot": {"game": "klondike", "style": "pot"},
    "poker-dice-wild": {"wild": "A"},
    "poker-dice-leader": {"leader_sets_throws": True},
    "indian-dice": {"faces": "pips", "wild": "1", "straights": "none", "leader_sets_throws": True},
    "dice-poker": {"style": "betting", "throws": 2, "faces": "pips"},
    "klondike-hall": {"game": "klondike", "layout": True, "high_die": False},
}
HOUSE_BANKS = {"klondike-hall"}
HOST_MAY_CHANGE = ["kickers", "ties"]


def make_first_variants() -> None:
    """Only a site with no variant at all gets them, so an admin's edits and deletions last."""
    if not Variant.objects.exists():
        for slug, given in FIRST_VARIANTS.items():
            rules = read_rules({"game": "poker_dice", **given})
            terms = {"house_banks": slug in HOUSE_BANKS, "host_may_change": HOST_MAY_CHANGE}
            Variant.objects.create(slug=slug, title=VARIANT_TITLES[slug], **terms, **asdict(rules))
