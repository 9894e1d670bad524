"""The latest four and five of a kind that people have won with at public tables."""

from collections import Counter
from datetime import datetime
from functools import lru_cache

from django.template.loader import render_to_string
from django.utils import translation

from games.models import RoundPlayer
from games.models.round import BIG_HAND
from games.rules.values import Value
from games.wording import labels

MAX_HANDS = 5


class BigHand(Value, cache_hash=True):
    id: int
    name: str
    hand: str
    dice: str
    net: int
    ended_at: datetime
    table: str
    round: int

    @property
    def code(self) -> str:
        """Its key in the list."""
        return str(self.id)

    @property
    def html(self) -> str:
        return _html(self, translation.get_language())


def big_hands() -> tuple[BigHand, ...]:
    rows = RoundPlayer.objects.filter(BIG_HAND, user__is_active=True, table__for_points=False)
    rows = rows.filter(user__is_guest=False, program=False)
    found = rows.order_by("-id").values_list(
        "id", "user__username", "hand", "dice", "net", "ended_at", "table__code", "round__number"
    )
    return tuple(BigHand(*row) for row in found[:MAX_HANDS])


@lru_cache(maxsize=64)
def _html(big: BigHand, language: str) -> str:
    grouped = "".join(face * count for face, count in Counter(big.dice).most_common())
    context = {"big": big, "hand": labels.HANDS[big.hand], "faces": grouped}
    return render_to_string("games/lobby_hand.html", context)
