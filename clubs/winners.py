"""The board of those who have won the most public tournaments."""

from dataclasses import dataclass

from django.db.models import Count, Exists, OuterRef

from clubs.models import Entry
from clubs.tournament.state import MIN_PLAYERS, Status
from games.history.leaders import MAX_PLACES, ON_BOARDS, Line, places
from games.history.people import Person


@dataclass(frozen=True)
class WinnerLine(Line):
    wins: int


def winners(reader: int | None) -> list[WinnerLine]:
    def line(place: int | None, user: int, name: str, wins: int) -> WinnerLine:
        return WinnerLine(place, Person(name, True, user == reader), wins)

    people = Entry.objects.filter(played=True, program=False, user__is_guest=False)
    field = people.filter(tournament=OuterRef("tournament"))
    won = people.filter(
        Exists(field[MIN_PLAYERS - 1 :]),  # Or guests and programs could hand anybody a win.
        ON_BOARDS,
        place=1,
        tournament__status=Status.FINISHED,
        tournament__private=False,
    )
    users = won.values_list("user", "user__username").annotate(wins=Count("id"))
    top = list(users.order_by("-wins", "user")[:MAX_PLACES])
    ranks = places([wins for _, _, wins in top])
    lines = [line(place, *row) for place, row in zip(ranks, top, strict=True)]
    if reader and len(top) == MAX_PLACES and not any(each.person.is_reader for each in lines):
        lines += [line(None, *own) for own in users.filter(user=reader)]
    return lines
