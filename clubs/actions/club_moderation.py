"""What a moderator does to a club, and what a deleted account does to the names that it gave."""

import re
from contextlib import suppress

from django.utils import timezone

from accounts.models import User
from clubs.actions.club_change import announce_to_members
from clubs.actions.tournament_change import change
from clubs.models import Club, PlannedEvening, Season, Tournament
from clubs.tournament.commands.site import Close
from games.actions import admin_log
from games.actions.nothing_to_do import NothingToDo
from games.rules.refusal import Refused
from games.rules.refusal import gettext_noop as _


def close_club(club: Club) -> None:
    """Its tables play on, as private ones."""
    if not Club.objects.open().filter(id=club.id).update(closed_at=timezone.now()):
        raise NothingToDo(_("Nothing to do: the club is already closed."))
    announce_to_members(club)
    cancel_closed_clubs_tournaments()


def cancel_closed_clubs_tournaments() -> None:
    left_over = Tournament.objects.unfinished().filter(club__closed_at__isnull=False)
    for code in left_over.values_list("code", flat=True):
        with suppress(Refused):  # It has just ended.
            change(code, Close())


def remove_club_name(club: Club) -> None:
    if (
        not Club.objects.filter(id=club.id)
        .exclude(name=_plain_name(club))
        .update(name=_plain_name(club), named_by=None)
    ):
        raise NothingToDo(_("Nothing to do: it has no name of its own."))
    announce_to_members(club)


def remove_place(club: Club) -> None:
    if not PlannedEvening.objects.filter(club=club).exclude(place="").update(place=""):
        raise NothingToDo(_("Nothing to do: its next evening names no place."))


def remove_season_name(season: Season) -> None:
    if not Season.objects.filter(id=season.id).exclude(name="").update(name="", named_by=None):
        raise NothingToDo(_("Nothing to do: it has no name of its own."))


def forget_name(user: User, old_name: str) -> None:
    """A club outlives them, so a name that they gave is lost only if it has their own in it."""
    mention = rf"(^|\W){re.escape(old_name)}(\W|$)"
    theirs = {"named_by": user, "name__iregex": mention}
    PlannedEvening.objects.filter(planned_by=user, place__iregex=mention).update(place="")
    for club in Club.objects.filter(**theirs):
        remove_club_name(club)
        admin_log.rename(Club.objects.filter(id=club.id), club.name, _plain_name(club))
    for season in Season.objects.filter(**theirs):
        remove_season_name(season)


def _plain_name(club: Club) -> str:
    return f"Club {club.id}"  # It is stored, so it is in no one reader's language.
