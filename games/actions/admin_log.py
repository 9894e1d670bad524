"""Redacting deleted chat and old names from the admin's log. Its entries stay."""

import re
from typing import Any

from django.contrib.admin.models import LogEntry
from django.contrib.contenttypes.models import ContentType
from django.db.models import CharField, QuerySet
from django.db.models.functions import Cast

from games.models import Message, Report

FORGOTTEN = "\N{EM DASH}"


def forget_chat(messages: QuerySet[Message]) -> None:
    for rows in messages, Report.objects.filter(message__in=messages):
        _entries_about(rows).update(object_repr=FORGOTTEN)


def rename(rows: QuerySet[Any], old: str, new: str) -> None:
    """Only in the entries about these rows: a name can be any word, or a number."""
    for entry in _entries_about(rows):
        entry.object_repr = _with_new_name(entry.object_repr, old, new)[:200]
        entry.change_message = _with_new_name(entry.change_message, old, new)
        entry.save(update_fields=["object_repr", "change_message"])


def _entries_about(rows: QuerySet[Any]) -> QuerySet[LogEntry]:
    return LogEntry.objects.filter(
        content_type=ContentType.objects.get_for_model(rows.model),
        object_id__in=rows.values_list(Cast("id", CharField())),
    )


def _with_new_name(text: str, old: str, new: str) -> str:
    """Where it stands as a whole name. A full stop after it may be a sentence's."""
    return re.sub(rf"(?<![\w.-]){re.escape(old)}(?!\.*[\w-])", new, text)
