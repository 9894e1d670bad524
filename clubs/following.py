"""What one reader is sent of a tournament. Its size does not grow with the number of players."""

import time

from msgspec.structs import replace

from clubs.frames import EntrantView, TournamentView
from clubs.tournament.state import Status
from games.frames.base import Frame

MAX_PLACES = 20
MAX_TABLES = 8


class Following(Frame, tag="following"):
    tournament: TournamentView  # With only its first places and tables, unless all were asked for.
    players: int
    you: EntrantView | None
    table: str | None  # The code of the one at which the reader is to play now.
    due_in: float | None  # Seconds to `next_stage_at`, since a phone's own clock may be wrong.


class Edition:
    """One view, cut and indexed once for all of its readers."""

    def __init__(self, view: TournamentView) -> None:
        self.view = view
        self._short = replace(
            view, standings=view.standings[:MAX_PLACES], tables=view.tables[:MAX_TABLES]
        )
        self._entrants = {each.user: each for each in view.standings}
        in_play = [table for table in view.tables if not table.finished]
        self._tables = {name: table.code for table in in_play for name in table.players}

    def frame(self, user: int | None, whole: bool) -> Following:
        you, due = self._entrants.get(user or 0), self.view.next_stage_at
        playing = self.view.status is Status.PLAYING
        return Following(
            tournament=self.view if whole else self._short,
            players=len(self._entrants),
            you=you,
            table=self._tables.get(you.name) if playing and you and not you.out else None,
            due_in=None if due is None else round(max(0, due - time.time()), 1),
        )
