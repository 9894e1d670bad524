"""Finding a table for somebody who pressed "Play now"."""

from django.db import transaction
from django.db.models import Count, Q
from msgspec.structs import replace

from accounts.models import User
from games.actions import chips
from games.actions.change import change
from games.actions.tables import BUY_IN, SECONDS, make_table, usual_buy_in, usual_name
from games.models import Table, Variant
from games.play.commands.hosting import AddBot
from games.play.commands.seating import open_seats
from games.play.table import TableState, Terms
from games.rules.refusal import Refused
from games.rules.refusal import gettext_noop as _
from games.strategy.bots import Level

SEATS, STAKE = 4, 5  # At a new table.


def find_table(user: User) -> Table:
    """A public open table that the user can sit at: their own, one with people, or a new one."""
    if user.wallet.balance < BUY_IN and chips.refill_due(user):
        chips.refill(user)
    tables = Table.objects.unfinished().filter(private=False, is_match=False)
    if own := tables.filter(seats__user=user, seats__left_at=None).first():
        return own
    people = Count("seats", filter=Q(seats__left_at=None, seats__user__isnull=False))
    affordable = tables.filter(buy_in__lte=min(user.wallet.balance, 2 * BUY_IN))
    for table in affordable.annotate(people=people).filter(people__gt=0).order_by("-people")[:50]:
        if _welcomes(table.table_state, user):
            return table
    # One that they left to its bots. A new one each time would soon reach `MAX_TABLES_PER_USER`.
    for left in affordable.filter(made_by=user, host=None):
        if left.table_state.seats and user.id not in left.table_state.removed:
            return left
    return _table_with_bots(user)


def _welcomes(table: TableState, user: User) -> bool:
    """Whether there is a seat, and somebody awake to play with."""
    awake = any(s.who.user and s.idle_since is None and not s.leaving for s in table.seats)
    # Hints must be seen before sitting, and "Play now" seats its user at once.
    hinted = table.terms.hints and not table.terms.practice
    return awake and not hinted and bool(open_seats(table)) and user.id not in table.removed


@transaction.atomic
def _table_with_bots(user: User) -> Table:
    if not (variant := Variant.objects.filter(on_offer=True).first()):
        raise Refused("no_variant", _("No game is on offer just now."))
    rules = variant.rules_near(min_bet=STAKE)
    buy_in = min(usual_buy_in(user, rules.min_bet), user.wallet.balance)
    if buy_in < (least := max(rules.min_bet, SEATS)):
        text = _("You have %(balance)s chips, and a game takes at least %(least)s.")
        raise Refused("not_enough_chips", text, balance=user.wallet.balance, least=least)
    terms = Terms(usual_name(user), variant.title, rules, SEATS, buy_in, SECONDS, rounds=0)
    table = make_table(user, variant, replace(terms, hints=True, practice=True))
    for level in Level.EASY, Level.STEADY:
        change(table.code, AddBot(user.id, level))
    return table
