"""Clearing out what has expired. Every server does it now and then, so there is no cron job."""

from datetime import timedelta
from typing import Any

from django.contrib.sessions.models import Session
from django.db import transaction
from django.db.models import QuerySet
from django.utils import timezone

from games.actions import admin_log
from games.models import Event, Learner, Message

RETENTION = timedelta(days=90)
BATCH = 2000  # Of each kind in one go, so that a backlog never holds a thread for long.
CONNECTION_EVENTS = [Event.Kind.CONNECTED, Event.Kind.DISCONNECTED, Event.Kind.TIMED_OUT]


@transaction.atomic
def delete_expired() -> None:
    now = timezone.now()
    _claim(Session.objects.filter(expire_date__lt=now)).delete()
    _claim(Event.objects.filter(kind__in=CONNECTION_EVENTS, at__lt=now - RETENTION)).delete()
    _claim(Learner.objects.filter(user=None, seen_at__lt=now - RETENTION)).delete()
    chat = _claim(Message.objects.filter(said_at__lt=now - RETENTION).exclude(reports__open=True))
    admin_log.forget_chat(chat)
    chat.delete()


def _claim(rows: QuerySet[Any]) -> QuerySet[Any]:
    """Lock a batch, skipping rows that another server has locked."""
    keys = rows.select_for_update(skip_locked=True).values_list("pk", flat=True)[:BATCH]
    return rows.filter(pk__in=list(keys))
