"""Sending a frame to every socket at a table, serialised once and only after the commit."""

import time
from collections.abc import Iterable

from asgiref.sync import async_to_sync
from channels.layers import get_channel_layer
from django.db import transaction

from games.frames.base import Frame, serialise
from games.frames.messages import Chat, ChatLine
from games.frames.snapshot import snapshot
from games.models import Message
from games.play.table import TableState
from games.rules.fields import Json


def table_group(code: str) -> str:
    return f"table.{code}"


def chat_frame(messages: Iterable[Message], history: bool = False) -> Chat:
    return Chat(history, [ChatLine(each.id, each.author.username, each.text) for each in messages])


def announce(table: TableState) -> None:
    publish(table.code, snapshot(table, time.time()))


def state_event(table: TableState) -> Json:
    return _event(table.code, snapshot(table, time.time()))


def publish(code: str, frame: Frame) -> None:
    event = _event(code, frame)

    def send() -> None:
        async_to_sync(get_channel_layer().group_send)(event["group"], event)

    # The change stands even if Redis is down. The heartbeat brings it to the sockets later.
    transaction.on_commit(send, robust=True)


def _event(code: str, frame: Frame) -> Json:
    return {
        "type": frame.__struct_config__.tag,
        "group": table_group(code),
        "version": getattr(frame, "version", None),
        "text": serialise(frame),
    }
