import asyncio
import time

from games.live import attendance
from games.live.home import home_for
from games.models import Event
from games.store import presence
from tests.builders import make_user, started_table
from tests.event_loop import on_loop


def test_a_shutdown_in_mid_renewal_still_records_who_has_gone(north, monkeypatch):
    table = started_table(north, make_user())
    asked, may_answer = asyncio.Event(), asyncio.Event()

    async def slow_redis(tables):
        asked.set()
        await may_answer.wait()
        return {}

    async def leave_and_shut_down():
        home = home_for(table.code)
        home.heard[north.id], home.presence_is_due = time.time(), True
        job = asyncio.create_task(attendance.renew())
        await asked.wait()
        job.cancel()
        may_answer.set()
        await asyncio.wait([job])

    monkeypatch.setattr(presence, "renew", slow_redis)
    on_loop(leave_and_shut_down())
    assert table.events.filter(user=north, kind=Event.Kind.DISCONNECTED).exists()
