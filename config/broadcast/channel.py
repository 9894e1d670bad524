from functools import cache
from typing import Generic, NamedTuple, TypeVar
from uuid import uuid4

from django.conf import settings
from msgspec import msgpack

from config import redis

Event = TypeVar("Event")

PROCESS = uuid4().hex  # This one. It stands before each event on the wire.


class Channel(NamedTuple, Generic[Event]):
    name: str
    decoder: msgpack.Decoder[Event]


def pack(event: object) -> bytes:
    return PROCESS.encode() + msgpack.encode(event)


def unpack(data: bytes) -> tuple[str, bytes]:
    """The process that sent it, and the event for its channel's decoder."""
    return data[: len(PROCESS)].decode(), data[len(PROCESS) :]


@cache
def site_prefix() -> str:
    """Pub/sub ignores Redis's database number, so another site there would hear this one."""
    number = redis.client().get_connection_kwargs().get("db", 0)
    return f"fiveaces:{number}:{settings.DATABASES['default']['NAME']}:"
