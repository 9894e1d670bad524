"""Making a new table a club's, in the transaction that makes it."""

from clubs.actions.club_change import announce_to_members, lock_open
from clubs.models import Club, ClubTable
from games.models import Seat, Table
from games.rules.refusal import Refused
from games.rules.refusal import gettext_noop as _

MAX_TABLES_PER_CLUB = 50  # Unfinished.


def add_table(table: Table, code: str) -> None:
    if not (table.made_by and (club := Club.objects.of(table.made_by).filter(code=code).first())):
        raise Refused("not_a_member", _("You are not a member of that club. Choose another."))
    _add(table, club)


def add_rematch(table: Table) -> None:
    """Whoever asked for it, as long as somebody who played the last match is still a member."""
    clubs = ClubTable.objects.filter(table=table.rematch_of_id).values("club")
    players = Seat.objects.filter(table=table.rematch_of_id).values("user")
    if club := Club.objects.open().filter(id__in=clubs, memberships__user__in=players).first():
        _add(table, club)


def _add(table: Table, club: Club) -> None:
    lock_open(club)
    if club.tables.filter(awaited=True, table__due_at__isnull=False).count() >= MAX_TABLES_PER_CLUB:
        text = _("This club has %(most)s tables that are still open. End one of them first.")
        raise Refused("too_many_tables", text, most=MAX_TABLES_PER_CLUB)
    club.tables.create(table=table)
    announce_to_members(club)
