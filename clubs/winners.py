"""The board of those who have won the most public tournaments."""

from dataclasses import dataclass

from django.db.models import Count

from clubs.models import Entry
from clubs.tournament.state import Status
from games.history.leaders import MAX_PLACES, ON_BOARDS, Line, places
from games.history.people import Person


@dataclass(frozen=True)
class WinnerLine(Line):
    wins: int


def winners(reader: int | None) -> list[WinnerLine]:
    def line(place: int | None, user: int, name: str, wins: int) -> WinnerLine:
        return WinnerLine(place, Person(name, True, user == reader), wins)

    won = Entry.objects.filter(
        ON_BOARDS,
        place=1,
        program=False,
        user__is_guest=False,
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
