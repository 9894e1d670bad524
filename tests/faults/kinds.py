"""The faults. Each returns once the services are back."""

import time
from dataclasses import dataclass
from random import Random

from django.db import transaction

from games.models import Table


@dataclass
class Site:
    servers: list
    postgres: object
    redis: object
    codes: list
    random: Random


def kill_a_server(site):
    server = site.random.choice(site.servers)
    server.kill()
    server.start()


def terminate_a_server(site):
    server = site.random.choice(site.servers)
    assert server.stop() == 0, "SIGTERM was not a clean exit."
    server.start()


def restart_redis(site):
    with site.redis.stopped():
        time.sleep(site.random.uniform(0, 1.5))


def crash_postgres(site):
    with site.postgres.crashed():
        time.sleep(site.random.uniform(0, 1.5))


def hold_a_lock(site):
    with transaction.atomic():
        Table.objects.select_for_update().get(code=site.random.choice(site.codes))
        time.sleep(site.random.uniform(2.2, 3))  # Longer than a move waits for it.


KINDS = [kill_a_server, terminate_a_server, restart_redis, crash_postgres, hold_a_lock]


def plan(count, random):
    """As many of each kind, in any order."""
    return random.sample((KINDS * count)[:count], count)
