"""What a ban or a deleted account does to the user's tables."""

from contextlib import suppress

from django.db.models import Q

from accounts.models import User
from games.actions import admin_log
from games.actions.change import change
from games.actions.tables import participant
from games.models import Seat, Table
from games.play.commands.seating import Leave
from games.play.commands.site import Rename
from games.rules.refusal import Refused


def leave_every_table(user: User) -> None:
    for code in user.seats.filter(left_at=None).values_list("table__code", flat=True):
        with suppress(Refused):  # They left in the meantime.
            change(code, Leave(user.id))


def rename_everywhere(user: User, old_name: str) -> None:
    sat_at = Seat.objects.filter(user=user).values("table")
    tables = list(Table.objects.filter(Q(id__in=sat_at) | Q(made_by=user)).defer("state"))
    while tables:
        for table in tables:
            renamed = change(table.code, Rename(participant(user), old_name))
            row = Table.objects.filter(id=table.id)
            row.update(name=renamed.terms.name)
            admin_log.rename(row, old_name, user.username)
        # A rematch carries the standings on, even to a table that they never sat at.
        tables = list(Table.objects.filter(rematch_of__in=tables).defer("state"))
