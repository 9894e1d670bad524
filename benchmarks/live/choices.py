"""How the load generator's players play, on either server."""

from collections.abc import Sequence


def keep(dice: Sequence[object], locked: Sequence[int]) -> list[int] | None:
    """The dice that match, and the locked ones. None is to stand, on two pairs or on four alike."""
    kept = [n for n, face in enumerate(dice) if n in locked or dice.count(face) > 1]
    return kept if len(kept) < 4 else None
