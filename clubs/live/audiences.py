"""Keeping a tournament's readers up to date. It is queried once for all in this process."""

import asyncio
from dataclasses import dataclass

from clubs.following import Edition
from clubs.frames import TournamentChanged, tournament_channel, tournament_view
from clubs.models import Membership, Tournament
from config.broadcast.hub import hub
from games.frames.base import serialise
from games.live import failures, queries
from games.live.lobby import BEAT
from games.live.login import Login
from games.live.outbox import Close, Outbox
from games.live.threads import run_db

UPDATE_SECONDS = 0.25  # Changes are gathered for this long.
BEAT_SECONDS = 5  # Each tournament is then read again, which heals what Redis lost.
# A new stage sends every reader to a table. All in one instant, they would hold up others' moves.
READERS_AT_ONCE, PAUSE_SECONDS = 10, 0.02


@dataclass(eq=False)
class Reader:
    login: Login
    outbox: Outbox
    user: int | None  # None on a big screen, whoever is logged in there.
    whole: bool
    shown: Edition | None = None


class Audience:
    def __init__(self, code: str) -> None:
        self.code = code
        self.readers: set[Reader] = set()
        self.stale = True
        self._edition: Edition | None = None

    def on_change(self, event: TournamentChanged) -> None:
        self.stale = True

    async def update(self) -> None:
        self.stale, readers = False, list(self.readers)  # Whoever comes later gets a later read.
        edition, members = await run_db(_read, self.code)
        if not self._edition or self._edition.view != edition.view:
            self._edition = edition
        for nth, reader in enumerate(readers, start=1):
            if reader.user and members is not None and reader.user not in members:
                reader.outbox.close(Close.SIGNED_OUT)
            elif reader.shown is not self._edition:
                reader.shown = self._edition
                reader.outbox.post(serialise(self._edition.frame(reader.user, reader.whole)))
            if nth % READERS_AT_ONCE == 0:
                await asyncio.sleep(PAUSE_SECONDS)


def _read(code: str) -> tuple[Edition, set[int] | None]:
    """With its club's members, if it is a club's."""
    row = Tournament.objects.get(code=code)
    members = Membership.objects.filter(club=row.club_id).values_list("user", flat=True)
    return Edition(tournament_view(row)), set(members) if row.club_id else None


_audiences: dict[str, Audience] = {}


def join(code: str, reader: Reader) -> None:
    """The next update sends them the tournament."""
    if not (audience := _audiences.get(code)):
        audience = _audiences[code] = Audience(code)
        hub.add(tournament_channel(code), audience.on_change)
    audience.readers.add(reader)
    audience.stale = True


def leave(code: str, reader: Reader) -> None:
    audience = _audiences[code]
    audience.readers.remove(reader)
    if not audience.readers:
        hub.remove(tournament_channel(code), _audiences.pop(code).on_change)


async def update() -> None:
    for audience in [each for each in _audiences.values() if each.stale]:
        with failures.logged(audience.code):
            await audience.update()


async def beat() -> None:
    readers = [reader for audience in _audiences.values() for reader in audience.readers]
    ended = await queries.ended(reader.login for reader in readers) if readers else set()
    for audience in _audiences.values():
        audience.stale = True
    for reader in readers:
        if reader.login in ended:
            reader.outbox.close(Close.SIGNED_OUT)
        reader.outbox.post(BEAT)
