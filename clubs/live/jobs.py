from games.live.lifespan import Job

EVERY_SECONDS: dict[Job, float] = {}
