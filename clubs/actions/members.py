"""Who is in a club, and who organises it. Each change is made under the club's lock."""

from django.db import transaction
from django.utils import timezone

from accounts.models import User
from clubs.models import Club, Membership
from games.actions.users import lock_undeleted_user
from games.rules.refusal import Refused
from games.rules.refusal import gettext_noop as _

MAX_MEMBERS = 500
MAX_CLUBS_PER_USER = 20


def lock(club: Club) -> None:
    """Refuse a closed club. Wallets and tournaments are locked before it, and never after."""
    club.refresh_from_db(from_queryset=Club.objects.select_for_update(no_key=True))
    if club.closed_at:
        raise Refused("closed", _("This club has been closed."))


@transaction.atomic
def join(club: Club, user: User) -> None:
    lock_undeleted_user(user)  # Also so that clubs joined at once are counted one after the other.
    lock(club)
    if club.memberships.filter(user=user).exists():
        return
    if Club.objects.open().filter(memberships__user=user).count() >= MAX_CLUBS_PER_USER:
        text = _("You are in %(most)s clubs, which is the most. Leave one of them first.")
        raise Refused("too_many_clubs", text, most=MAX_CLUBS_PER_USER)
    if club.memberships.count() >= MAX_MEMBERS:
        text = _("This club is full, with %(most)s members. Ask an organiser to make room.")
        raise Refused("club_full", text, most=MAX_MEMBERS)
    club.memberships.create(user=user)
    _pass_on(club)


def _pass_on(club: Club) -> None:
    """A club with no organiser goes to its oldest member, and one with no member closes."""
    members = club.memberships.order_by("-user__is_active", "-organiser", "id")
    if heir := members.first():
        Membership.objects.filter(id=heir.id).update(organiser=True)
    else:
        Club.objects.filter(id=club.id).update(closed_at=timezone.now())
