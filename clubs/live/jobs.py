"""The periodic jobs of clubs and tournaments. Every server runs them, and any one will do."""

from clubs.actions import guests, tournaments
from games.live.lifespan import Job
from games.live.threads import run_db


async def advance_tournaments() -> None:
    await run_db(tournaments.advance_due)


async def delete_idle_guests() -> None:
    await run_db(guests.delete_idle_guests)


EVERY_SECONDS: dict[Job, float] = {advance_tournaments: 0.5, delete_idle_guests: 60}
