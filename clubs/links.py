"""The addresses that a tournament gives out. For a club's, they may hold the key to the club."""

from django.urls import reverse
from django.utils.crypto import constant_time_compare, salted_hmac

from clubs.models import Club, Tournament


def entry_path(tournament: Tournament, invites: bool = True) -> str:
    """While people may enter a club's, it makes a newcomer a member on the way."""
    path, club = tournament.get_absolute_url(), tournament.club
    if invites and club and tournament.tournament_state.entry_open:
        return club.invitation_url(next=path)
    return path


def screen_path(tournament: Tournament) -> str:
    path = reverse("tournament_screen", args=[tournament.screen_code])
    return f"{path}?key={_screen_key(tournament.club)}" if tournament.club else path


def screen_invites(tournament: Tournament, key: str) -> bool:
    """Only if its address was made from the club's link as it is now. Replacing that ends it."""
    return bool(tournament.club and constant_time_compare(key, _screen_key(tournament.club)))


def _screen_key(club: Club) -> str:
    # Short, as it may have to be typed with a TV's remote control.
    return salted_hmac("big screen", club.invitation, algorithm="sha256").hexdigest()[:12]
