from functools import lru_cache

from django import template
from django.utils.formats import number_format
from django.utils.html import format_html, format_html_join
from django.utils.safestring import SafeString

from games.wording import plain_words

register = template.Library()
register.filter("stakes", plain_words.stakes)
register.filter("tags", plain_words.tags)
register.filter("sentences", plain_words.sentences)


@register.filter
@lru_cache(maxsize=4096)  # A page of history has a hundred.
def dice(faces: str) -> SafeString:
    """A picture of dice, such as "QQ9TA"."""
    return format_html(
        '<span class="dice" role="img" aria-label="{}">{}</span>',
        " ".join(faces).replace("T", "10"),
        format_html_join("", '<span class="die" data-face="{}"></span>', zip(faces)),
    )


@register.filter
def signed(chips: int) -> str:
    sign = "\N{MINUS SIGN}" if chips < 0 else "+" if chips else ""
    return sign + number_format(abs(chips), force_grouping=True)
