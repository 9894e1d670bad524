from urllib.request import urlopen

from django.contrib.sessions.backends.db import SessionStore
from django.core.cache import cache


def status(server):
    with urlopen(f"{server.url}/health") as response:
        return response.status


def test_the_server_comes_back_on_its_port(server):
    server.kill()
    server.start()
    assert status(server) == 200


def test_other_processes_see_what_a_test_commits(live_db, fiveaces):
    session = SessionStore()
    session.create()
    assert session.session_key in fiveaces("dumpdata", "sessions").stdout


def test_a_restarted_redis_is_empty(server, redis_server):
    cache.set("news", "old")
    redis_server.restart()
    assert cache.get("news") is None
