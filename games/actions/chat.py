"""Saying something at a table, and reporting what was said."""

import unicodedata

from django.core.cache import cache

from accounts.models import User
from games.frames.publish import chat_frame, publish
from games.models import Message, Report, Table
from games.models.chat import MAX_LENGTH
from games.rules.refusal import Refused
from games.rules.refusal import gettext_noop as _

MAX_MESSAGES, IN_SECONDS = 6, 10
RECENT = 40
# They turn the text after them around, so that it can pass for somebody else's.
DIRECTION_MARKS = {"LRE", "RLE", "LRO", "RLO", "PDF", "LRI", "RLI", "FSI", "PDI"}


def recent(code: str) -> list[Message]:
    messages = Message.objects.filter(table__code=code, hidden=False).select_related("author")
    return list(messages.order_by("-id")[:RECENT])[::-1]


def say(code: str, user: User, text: str) -> None:
    text = " ".join(text.split())
    if not text:
        raise Refused("malformed", _("There is nothing to say."))
    if len(text) > MAX_LENGTH:
        raise Refused("too_long", _("A message may have %(most)s characters."), most=MAX_LENGTH)
    if not all(map(_is_text, text)):
        raise Refused("malformed", _("A message may not have control characters in it."))
    _count(user)
    table = Table.objects.only("id").get(code=code)
    publish(code, chat_frame([Message.objects.create(table=table, author=user, text=text)]))


def report(code: str, user: User, message: int) -> None:
    _count(user)
    if not Message.objects.filter(id=message, table__code=code).exists():
        raise Refused("no_message", _("There is no such message at this table."))
    Report.objects.get_or_create(message_id=message, reporter=user)


def announce_history(code: str) -> None:
    """Replace the chat on every page that has the table open."""
    publish(code, chat_frame(recent(code), history=True))


def _is_text(character: str) -> bool:
    return (
        unicodedata.category(character) not in ("Cc", "Cs")
        and unicodedata.bidirectional(character) not in DIRECTION_MARKS
    )


def _count(user: User) -> None:
    key = f"chat:{user.id}"
    try:
        count = 1 if cache.add(key, 1, IN_SECONDS) else cache.incr(key)
    except ValueError:  # It expired between the two.
        count = 1
    if count == 1:  # If it expired inside `incr`, Redis has made it again to last for ever.
        cache.touch(key, IN_SECONDS)
    if count > MAX_MESSAGES:
        raise Refused("too_fast", _("You are writing too fast. Wait a few seconds."))
