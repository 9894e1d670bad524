from datetime import datetime

from django import template
from django.urls import reverse
from django.utils.formats import date_format
from django.utils.html import format_html
from django.utils.safestring import SafeString

from games.models import RoundPlayer, Seat
from games.templatetags.dice import signed
from games.wording import labels

register = template.Library()


@register.filter
def net(chips: int) -> SafeString:
    """Chips won or lost, in the colour of the news."""
    colour = "good" if chips > 0 else "bad" if chips < 0 else "soft"
    return format_html('<span class="number {}">{}</span>', colour, signed(chips))


@register.filter(expects_localtime=True)
def moment(at: datetime) -> SafeString:
    """In the reader's zone. Where that is unknown it is in UTC, and says so."""
    shown = date_format(at, "DATETIME_FORMAT")
    if at.tzname() == "UTC":
        shown += " UTC"
    return format_html('<time datetime="{}">{}</time>', at.isoformat(timespec="seconds"), shown)


@register.filter
def hand_name(kind: str) -> str:
    """`get_hand_display` would translate every kind of hand for each player on the page."""
    return str(labels.HANDS.get(kind, ""))


@register.filter
def profile_link(name: str) -> SafeString:
    return format_html('<a class="player" href="{}">{}</a>', reverse("profile", args=[name]), name)


@register.filter
def player_name(player: RoundPlayer | Seat) -> str:
    """Bots and deleted users have no profile to link to."""
    return profile_link(str(player)) if player.user and not player.user.deleted_at else str(player)
