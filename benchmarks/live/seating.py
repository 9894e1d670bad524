"""Users and tables for a run, made through the site's own actions. Django must be set up."""

from itertools import count

from django.core.cache import cache
from django.core.management import call_command

from accounts.models import User
from benchmarks.history_pages import session
from benchmarks.live.our_dialect import OurDialect
from games.actions import tables
from games.actions.change import change
from games.models import Variant
from games.play.commands.hosting import AddBot
from games.play.commands.seating import Sit
from games.play.table import Terms
from games.play.timing import MAX_SECONDS
from games.strategy.bots import Level

SEATS = 4
BUY_IN = 1000  # At a stake of 1, nobody goes broke.

_numbers = count(1)


def empty_the_site() -> None:
    call_command("flush", interactive=False, verbosity=0)
    cache.clear()


def make_users(number: int) -> list[User]:
    return [User.objects.create_user(f"player{next(_numbers)}") for _ in range(number)]


def make_table(players: list[User], slug: str = "poker-dice", private: bool = False) -> str:
    variant = Variant.objects.get(slug=slug)
    rules = variant.rules(min_bet=1)
    # The longest clock, so that none runs out while the other tables are being made.
    terms = Terms("Benchmark", variant.title, rules, SEATS, BUY_IN, MAX_SECONDS, 0, private)
    code = tables.make_table(players[0], variant, terms).code
    for player in players:
        change(code, Sit(tables.participant(player)))
    return code


def full_table(spectators: int = 0) -> OurDialect:
    users = make_users(SEATS + spectators)
    return OurDialect(make_table(users[:SEATS]), [session(user.username) for user in users])


def table_with_sharp_bots(slug: str) -> OurDialect:
    """Private, so that no bot thinks until its host connects and starts the game."""
    [host] = make_users(1)
    code = make_table([host], slug, private=True)
    for _ in range(SEATS - 1):
        change(code, AddBot(host.id, Level.SHARP))
    return OurDialect(code, [session(host.username)])
