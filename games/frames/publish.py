"""Sending a frame to every socket at a table, serialised once and only after the commit."""

import time
from collections.abc import Iterable

import orjson
from asgiref.sync import async_to_sync
from channels.layers import get_channel_layer
from django.db import transaction

from games.frames.snapshot import snapshot
from games.models import Message
from games.play.table import TableState
from games.rules.fields import Json


def table_group(code: str) -> str:
    return f"table.{code}"


def serialise(frame: Json) -> str:
    return orjson.dumps(frame).decode()


def chat_frame(messages: Iterable[Message], history: bool = False) -> Json:
    """With `history`, these messages replace all that the page has."""
    return {
        "type": "chat",
        "history": history,
        "messages": [
            {"id": each.id, "name": each.author.username, "text": each.text} for each in messages
        ],
    }


def announce(table: TableState) -> None:
    publish(table.code, snapshot(table, time.time()))


def state_event(table: TableState) -> Json:
    return _event(table.code, snapshot(table, time.time()))


def publish(code: str, frame: Json) -> None:
    event = _event(code, frame)

    def send() -> None:
        async_to_sync(get_channel_layer().group_send)(event["group"], event)

    # The change stands even if Redis is down. The heartbeat brings it to the sockets later.
    transaction.on_commit(send, robust=True)


def _event(code: str, frame: Json) -> Json:
    return {
        "type": frame["type"],
        "group": table_group(code),
        "version": frame.get("version"),
        "text": serialise(frame),
    }
