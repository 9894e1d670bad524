from django.db.models import Exists, OuterRef

from accounts.models import User
from clubs.models import Membership
from games.actions import guests


def delete_idle_guests() -> None:
    """A club may meet once a season, so its guests are kept for as long as it is open."""
    memberships = Membership.objects.filter(user=OuterRef("id"), club__closed_at=None)
    guests.delete_idle(User.objects.filter(~Exists(memberships)))
