"""What every change to a club begins and ends with: its lock, and a word to the lobbies."""

from accounts.models import User
from clubs.models import Club
from config.broadcast.announcer import announcer
from games.frames.events import LOBBY_CHANNEL, LobbyChanged
from games.rules.refusal import Refused
from games.rules.refusal import gettext_noop as _


def lock(club: Club) -> None:
    """And read it again. Tournaments, tables and wallets are locked before a club."""
    club.refresh_from_db(from_queryset=Club.objects.select_for_update(no_key=True))


def lock_open(club: Club) -> None:
    lock(club)
    if club.closed_at:
        raise Refused("closed", _("This club has been closed."))


def lock_as_organiser(club: Club, user: User) -> None:
    lock_open(club)
    if not club.memberships.filter(user=user, organiser=True).exists():
        raise Refused("not_organiser", _("Only the club's organisers can do that."))


def announce_to_members(club: Club) -> None:
    announce(set(club.memberships.values_list("user", flat=True)))


def announce(users: set[int]) -> None:
    announcer.announce_on_commit(LOBBY_CHANNEL, LobbyChanged(public=False, users=users))
