"""Founding a club, and what its organisers set."""

from datetime import datetime

from django.db import transaction
from django.db.models import F, Q
from django.utils import timezone

from accounts.models import User
from clubs.actions import members
from clubs.actions.club_change import announce_to_members, lock_as_organiser
from clubs.models import Club, PlannedEvening
from games.models.table import new_code
from games.rules.refusal import Refused
from games.rules.refusal import gettext_noop as _


@transaction.atomic
def found_club(founder: User, name: str) -> Club:
    if founder.is_guest:
        raise Refused("guest", _("A guest cannot found a club. Set a password first."))
    club = Club.objects.create(name=name, named_by=founder)
    members.join(club, founder)
    return club


@transaction.atomic
def rename(club: Club, organiser: User, name: str) -> None:
    lock_as_organiser(club, organiser)
    if name != club.name:
        club.name, club.named_by = name, organiser
        club.save(update_fields=["name", "named_by"])
        announce_to_members(club)


@transaction.atomic
def replace_link(club: Club, organiser: User) -> None:
    lock_as_organiser(club, organiser)
    club.invitation = new_code()
    club.save(update_fields=["invitation"])


@transaction.atomic
def plan_evening(club: Club, organiser: User, starts_at: datetime, place: str) -> None:
    """One that has not begun is changed, so that calendars move it. Any other is followed."""
    lock_as_organiser(club, organiser)
    planned = PlannedEvening.objects.filter(club=club)
    same = planned.filter(Q(starts_at__gt=timezone.now()) | Q(starts_at=starts_at))
    plan = {"starts_at": starts_at, "place": place, "planned_by": organiser}
    if not same.update(**plan, revision=F("revision") + 1):
        planned.delete()
        planned.create(club=club, **plan)


@transaction.atomic
def call_off_evening(club: Club, organiser: User) -> None:
    lock_as_organiser(club, organiser)
    PlannedEvening.objects.filter(club=club).delete()
