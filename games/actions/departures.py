"""What a ban or a deleted account does to the user's tables."""

from django.db.models import Q

from accounts.models import User
from games import signals
from games.actions import admin_log
from games.actions.change import change
from games.actions.tables import participant, usual_name
from games.models import Table
from games.play.commands.site import Expel, Rename
from games.play.seat import Cause


def leave_every_table(user: User) -> None:
    """Where they sit, are the host, or may have a seat kept: as its maker, or in a rematch."""
    cause = Cause.DELETED if user.deleted_at else Cause.BANNED
    seated = Q(id__in=user.seats.filter(left_at=None).values("table"))
    expected = Q(rematch_of__in=user.seats.values("table"))
    tables = Table.objects.unfinished().filter(seated | expected | Q(host=user) | Q(made_by=user))
    for code in tables.values_list("code", flat=True):
        change(code, Expel(user.id, cause))
    signals.user_departed.send(None, user=user)


def rename_everywhere(user: User, old_name: str) -> None:
    """A table that they named loses its whole name, since any part of it may say who they are."""
    rename = Rename(participant(user))
    retitle = Rename(participant(user), table_name=usual_name(user))
    for table in _with_rematches(Q(made_by=user, rematch_of=None)):
        change(table.code, retitle)
        row = Table.objects.filter(id=table.id)
        row.update(name=retitle.table_name)
        admin_log.rename(row, table.name, retitle.table_name)
        admin_log.rename(row, old_name, user.username)
    for table in _with_rematches(Q(id__in=user.seats.values("table"))):
        change(table.code, rename)
    signals.name_erased.send(None, user=user, old_name=old_name)


def _with_rematches(condition: Q) -> set[Table]:
    """A rematch carries on the name and the standings, even of somebody who never sat at it."""
    found: set[Table] = set()
    while tables := set(Table.objects.filter(condition).only("code", "name")) - found:
        found |= tables
        condition = Q(rematch_of__in=tables)
    return found
