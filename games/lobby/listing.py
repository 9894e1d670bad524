"""All that the lobby shows of one table. Equal listings look the same, and are drawn once."""

from functools import lru_cache

from django.template.loader import render_to_string
from django.utils import translation

from games.play.commands.seating import open_seats
from games.play.lineup import Status, status
from games.play.table import TableState, Terms
from games.play.timing import movers
from games.rules.values import Value


class Listing(Value, cache_hash=True):
    code: str
    terms: Terms
    names: tuple[str, ...]
    status: Status
    free_seats: int
    own: bool  # In its reader's own list.
    your_turn: bool

    @property
    def html(self) -> str:
        return _html(self, translation.get_language())


def listing(table: TableState, user: int | None = None) -> Listing:
    """For the public list or, with a user, for theirs."""
    return Listing(
        code=table.code,
        terms=table.terms,
        names=tuple(seat.who.name for seat in table.seats),
        status=status(table),
        free_seats=0 if table.match_begun else len(open_seats(table)),
        own=user is not None,
        your_turn=user is not None and any(seat.who.user == user for seat in movers(table)),
    )


@lru_cache(maxsize=2048)
def _html(listing: Listing, language: str) -> str:
    context = {"listing": listing, "terms": listing.terms}
    return render_to_string("games/lobby_listing.html", context)
