from django import template
from django.contrib.auth.models import AnonymousUser

from accounts.models import User
from clubs.tournament.state import MIN_PLAYERS
from clubs.winners import winners

register = template.Library()


@register.inclusion_tag("clubs/winners.html")
def tournament_wins(reader: User | AnonymousUser) -> dict[str, object]:
    """A board for the leaders' page, which `games` draws without importing `clubs`."""
    return {"lines": winners(reader.pk), "least": MIN_PLAYERS}
