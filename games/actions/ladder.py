"""Starting a match of the ladder."""

from django.db import transaction
from msgspec.structs import replace

from accounts import ledger
from accounts.models import User
from games.actions import tables
from games.actions.change import change
from games.models import Table
from games.play.commands.practice import Challenge
from games.play.table import MAX_NAME, MAX_ROUNDS, Terms
from games.practice.ladder import Rung, unfinished
from games.rules.house_rules import StyleName
from games.rules.refusal import Refused
from games.rules.refusal import gettext_noop as _
from games.wording import stock

FIRST_TO = 3
BETTING_ROUNDS = 6  # There the chips decide, or folding would always be wrong.
STAKES_IN_A_STACK = 100


@transaction.atomic
def challenge(user: User, rung: Rung) -> Table:
    """The user's unfinished match on this rung, or else a new one."""
    ledger.lock(user.wallet.id)  # A second press waits for the first, and finds its table.
    matches = user.ladder_matches.filter(game=rung.game, level=rung.level)
    if match := unfinished(matches).first():
        return match.table
    if not (variant := rung.quick_game.variants().first()):
        raise Refused("no_variant", _("No game is on offer just now."))
    rules = variant.rules_near(min_bet=1)
    terms = Terms(
        name=(stock.LADDER_TABLE % {"bot": rung.bot})[:MAX_NAME],
        variant=variant.title,
        rules=rules,
        seats=2,
        buy_in=STAKES_IN_A_STACK * rules.min_bet,
        seconds=0,
        rounds=BETTING_ROUNDS,
        private=True,
        hints=True,
        throw_off=True,
        for_points=True,
        hostless=True,
    )
    if rules.style is StyleName.POT:
        terms = replace(terms, rounds=MAX_ROUNDS, first_to=FIRST_TO)
    table = tables.make_table(user, variant, terms)
    user.ladder_matches.create(table=table, game=rung.game, level=rung.level)
    change(table.code, Challenge(tables.participant(user), rung.level.value))
    return table
