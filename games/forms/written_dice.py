"""Dice as people type them: "KKQ9T", "k k q 9 10", or "KK-Q9T" with the kings set aside."""

from django.core.exceptions import ValidationError
from django.utils.translation import gettext as _

from games.rules.hands import DICE
from games.rules.house_rules import HouseRules
from games.strategy.setups import Held

ASIDE = "-"


def read_faces(text: str, rules: HouseRules) -> str:
    faces = "".join(text.replace(",", " ").split()).upper()
    faces = faces.replace("10", "T") if "T" in rules.face_order else faces
    for face in faces:
        if face not in rules.face_order:
            raise ValidationError(
                _("These dice have no “%(face)s”. Their faces are %(faces)s."),
                params={"face": face, "faces": " ".join(rules.face_order).replace("T", "10")},
            )
    return faces


def read_hand(text: str, rules: HouseRules) -> Held:
    kept, loose = (read_faces(part, rules) for part in text.rpartition(ASIDE)[::2])
    if len(kept + loose) != DICE:
        raise ValidationError(
            _("A hand is five dice, and “%(hand)s” has %(count)s."),
            params={"hand": text.strip(), "count": len(kept + loose)},
        )
    return Held(kept + loose, tuple(range(len(kept))))


def read_hands(text: str, rules: HouseRules) -> list[Held]:
    """Commas part the hands. So do spaces, where there are none inside a hand."""
    hands = []
    for part in text.split(","):
        words = part.split()
        hands += words if all(len(word) >= DICE for word in words) else [part]
    return [read_hand(hand, rules) for hand in hands]
