from datetime import datetime
from functools import lru_cache

from django import template
from django.urls import reverse
from django.utils.formats import date_format
from django.utils.html import format_html
from django.utils.safestring import SafeString

from games.history.people import Person
from games.templatetags.dice import signed
from games.wording import labels, stock

register = template.Library()


@register.filter
def net(chips: int) -> SafeString:
    """Chips won or lost, signed and coloured."""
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
def game_name(game: str) -> str:
    return str(labels.GAMES[game])


@register.filter
def hand_name(kind: str) -> str:
    return str(labels.HANDS.get(kind, ""))


@register.filter
def person_link(person: Person) -> str:
    return _profile_link(person) if person.has_profile else stock.translated(person.name)


@lru_cache(maxsize=1024)  # A page names the same few people many times, and `reverse` is slow.
def _profile_link(person: Person) -> str:
    classes = "player own" if person.is_reader else "player"
    url = reverse("profile", args=[person.name])
    return format_html('<a class="{}" href="{}">{}</a>', classes, url, person.name)
