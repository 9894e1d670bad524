"""Heavy work for a server to do beside its tables. Django must be set up.

Each function fills the database, and gives what to do while the tables are being timed.
"""

import asyncio
import time
from urllib.parse import urlencode

from django.contrib.auth.hashers import make_password
from django.middleware.csrf import CSRF_SECRET_LENGTH
from django.utils.crypto import get_random_string

from accounts.models import User
from benchmarks.history_pages import session
from benchmarks.live import past_rounds, seating, web
from benchmarks.live.run import Meanwhile, connected
from benchmarks.live.table import Tally
from games.models import Variant

TABLES_FOR_A_VARIANT = 4
EXPORTED_ROUNDS = 30_000
LOGINS, SECONDS_BETWEEN_BURSTS = 50, 5


def sharp_bots() -> Meanwhile:
    """The server is new, so it has yet to work out the odds for any of these rule sets."""
    slugs = Variant.objects.filter(game="poker_dice").values_list("slug", flat=True)
    dialects = [seating.table_with_sharp_bots(slug) for slug in list(slugs) * TABLES_FOR_A_VARIANT]

    async def think(port: int, seconds: float) -> None:
        tally = Tally()
        async with connected(port, dialects, tally) as tables:
            for table in tables:
                table.play()
            await asyncio.sleep(seconds)
        print(f"Sharp bots made {tally.unasked_states} moves at {len(tables)} tables.")

    return think


def export() -> Meanwhile:
    players = seating.make_users(seating.SEATS)
    past_rounds.fill(players, EXPORTED_ROUNDS)
    cookie = f"sessionid={session(players[0].username)}"

    async def download(port: int, seconds: float) -> None:
        until = time.monotonic() + seconds
        while (began := time.monotonic()) < until:
            size = await web.request(port, "GET /history.jsonl", cookie)
            took = time.monotonic() - began
            print(f"Exported {EXPORTED_ROUNDS:,} rounds, {size / 1e6:.0f} MB, in {took:.1f} s.")

    return download


def logins() -> Meanwhile:
    password, token = get_random_string(20), get_random_string(CSRF_SECRET_LENGTH)
    users = seating.make_users(LOGINS)
    User.objects.filter(id__in=[user.id for user in users]).update(password=make_password(password))

    async def log_in(port: int, number: int) -> None:
        name, cookie = users[number].username, f"csrftoken={token}"
        form = urlencode({"login": name, "password": password, "csrfmiddlewaretoken": token})
        await web.request(port, "POST /accounts/login/", cookie, form, 302)

    async def bursts(port: int, seconds: float) -> None:
        until = time.monotonic() + seconds
        while (began := time.monotonic()) < until:
            await asyncio.gather(*(log_in(port, number) for number in range(LOGINS)))
            took = time.monotonic() - began
            print(f"{LOGINS} logins at once took {took:.1f} s.")
            await asyncio.sleep(SECONDS_BETWEEN_BURSTS - took)

    return bursts
