"""A full tournament being seated, while other tables are timed. Django must be set up."""

import asyncio
import time
from contextlib import ExitStack, closing

from django.db import connection

from accounts.models import User
from benchmarks.live import seating, web
from benchmarks.live.disturbances import Disturbance
from benchmarks.live.table import Tally
from benchmarks.live.websocket import WebSocket
from clubs.actions.tournament_change import change
from clubs.forms.new_tournament import NewTournamentForm
from clubs.models import StageTable
from clubs.tournament.commands.entering import Join
from clubs.tournament.state import MAX_PLAYERS
from games.models import Seat


class Seating(Disturbance):
    """The same players are seated in three tournaments in turn, and each opens their table."""

    users = MAX_PLAYERS
    TOURNAMENTS = 3

    def __post_init__(self) -> None:
        players = list(User.objects.order_by("-id")[: self.users])[::-1]
        self._sessions = {each.id: key for each, key in zip(players, self.sessions, strict=True)}
        self._codes = []
        for _ in range(self.TOURNAMENTS):
            form = NewTournamentForm(players[0], {"variant": "poker-dice", "seconds": 600})
            form.full_clean()
            self._codes.append(code := form.save().code)
            change(code, *(Join(each.id) for each in players))

    async def work(self, seconds: float, timed: Tally) -> None:
        token = seating.CSRF_TOKEN
        cookie, form = (
            f"sessionid={self.sessions[0]}; csrftoken={token}",
            f"csrfmiddlewaretoken={token}",
        )
        for code in self._codes:
            began = time.monotonic()
            await web.request(
                self.server.port, f"POST /tournaments/{code}/start/", cookie, form, 302
            )
            seated = time.monotonic() - began
            seats = await asyncio.to_thread(_seats, code)
            await self._arrive(seats, timed)
            arrived = time.monotonic() - began
            self.report(
                f"{len(seats)} seated in {seated:.2f} s, with snapshots in {arrived:.2f} s."
            )
            await asyncio.sleep(seconds / self.TOURNAMENTS - arrived)

    async def _arrive(self, seats: list[tuple[int, str]], timed: Tally) -> None:
        with ExitStack() as sockets:

            async def arrive(user: int, table: str) -> None:
                seen = asyncio.Event()
                socket = WebSocket(
                    lambda frame: seen.set() if frame.startswith(b'{"type":"state"') else None,
                    timed.troubles.append,
                )
                sockets.enter_context(closing(socket))
                await socket.open(self.server, f"/ws/tables/{table}/", self._sessions[user])
                await seen.wait()

            await asyncio.wait_for(asyncio.gather(*(arrive(*seat) for seat in seats)), timeout=60)


def _seats(tournament: str) -> list[tuple[int, str]]:
    tables = StageTable.objects.filter(tournament__code=tournament).values("table")
    with closing(connection):
        return list(Seat.objects.filter(table__in=tables).values_list("user", "table__code"))
