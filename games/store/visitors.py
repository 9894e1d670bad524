"""Who is connected to which tables, for choosing among them."""

from collections.abc import Iterable

from redis import RedisError

from games.store import presence


def visitors(codes: Iterable[str]) -> dict[str, set[int]]:
    """The users at each table that has any. With Redis down, nobody is known to be anywhere."""
    try:
        found = presence.users_at(codes)
    except RedisError:
        return {}
    return {code: users for code, users in found.items() if users}
