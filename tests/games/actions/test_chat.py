from unittest.mock import patch

from django.core.cache import cache
from redis import Redis

from games.actions import chat
from tests.builders import make_table


def test_a_count_that_expires_as_it_is_added_to_does_not_mute_for_ever(north, redis_server):
    table, key = make_table(north), cache.make_key(f"chat:{north.id}")
    chat.say(table.code, north, "One")
    # Django asks whether the key exists and then adds to it. This finds it, and then it is gone.
    with patch.object(Redis, "exists", Redis.delete):
        chat.say(table.code, north, "Two")
    with redis_server.connect() as redis:
        assert 0 < redis.ttl(key) <= 10
