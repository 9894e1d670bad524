"""How the end of a login reaches the sockets that it opened, in whichever process they are."""

from asgiref.sync import async_to_sync
from channels.layers import get_channel_layer
from django.db import transaction


def user_group(user: int) -> str:
    return f"user.{user}"


def close_sockets(user: int, session_key: str | None = None) -> None:
    """Close those of one login, or else all of the user's, once the transaction commits."""
    group = user_group(user)

    def send() -> None:
        event = {"type": "signed_out", "group": group, "session_key": session_key}
        async_to_sync(get_channel_layer().group_send)(group, event)

    transaction.on_commit(send, robust=True)
