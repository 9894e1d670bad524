from django import template
from django.db.models import QuerySet

from accounts.models import User
from clubs.models import Club, ClubTable
from games.models import Table

register = template.Library()


@register.filter
def clubs(user: User) -> QuerySet[Club]:
    return Club.objects.of(user).select_related("planned_evening")


@register.filter
def club_for(table: Table, reader: User) -> Club | None:
    """The table's club, if the reader is a member of it."""
    if not (table.private and reader.is_authenticated):
        return None
    its_club = ClubTable.objects.filter(table=table).values("club")
    return Club.objects.of(reader).filter(id__in=its_club).first()
