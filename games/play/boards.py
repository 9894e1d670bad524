"""Which rounds count on the site's boards."""

from collections.abc import Iterable

from msgspec.structs import replace

from games.play.seat import Participant
from games.play.table import Terms


def counts_on_boards(terms: Terms, players: Iterable[Participant]) -> bool:
    """For all of a round's players or for none, as a bot, guest or program could feed a friend."""
    if terms.private or terms.hints or terms.for_points or terms.house_banks:
        return False
    return all(who.user and not (who.guest or who.program) for who in players)


def counts_for_accuracy(terms: Terms, players: Iterable[Participant]) -> bool:
    """A decision is as hard for points as for chips, so tournaments count too."""
    return counts_on_boards(replace(terms, for_points=False), players)
