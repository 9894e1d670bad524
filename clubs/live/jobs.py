"""The periodic jobs of clubs and tournaments. Every server runs them, and any one will do."""

from clubs.actions import club_moderation, guests, members, seasons, tournaments
from clubs.live import audiences
from games.live.lifespan import Job
from games.live.threads import run_db


async def advance_tournaments() -> None:
    await run_db(tournaments.advance_due)


async def delete_idle_guests() -> None:
    await run_db(guests.delete_idle_guests)


async def score_club_matches() -> None:
    await run_db(seasons.score_finished_tables)


async def finish_what_a_crash_cut_short() -> None:
    await run_db(members.mend_clubs)
    await run_db(club_moderation.cancel_closed_clubs_tournaments)


EVERY_SECONDS: dict[Job, float] = {
    advance_tournaments: 0.5,
    score_club_matches: 1,
    delete_idle_guests: 60,
    finish_what_a_crash_cut_short: 60,
    audiences.update: audiences.UPDATE_SECONDS,
    audiences.beat: audiences.BEAT_SECONDS,
}
