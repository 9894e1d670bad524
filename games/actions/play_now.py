"""Finding a table for somebody who pressed "Play now"."""

from contextlib import suppress

from django.db import transaction
from django.db.models import QuerySet
from msgspec.structs import replace

from accounts import ledger
from accounts.models import User
from games.actions import tables
from games.actions.change import change
from games.models import Seat, Table, Variant
from games.play.commands.seating import PlayNow
from games.play.matchmaking import MAX_BUY_IN, STAKES_IN_A_BUY_IN, left_to_bots, preference, suits
from games.play.table import Terms
from games.rules.refusal import Refused
from games.rules.refusal import gettext_noop as _
from games.store.visitors import visitors

SEATS, STAKE = 4, 5  # At a new table.


def find_table(user: User, besides: str = "") -> Table:
    """A table that has a seat and a game for the user: with people if it can be, else with bots."""
    public = Table.objects.unfinished().exclude(code=besides)
    public = public.filter(private=False, is_match=False, variant__on_offer=True)
    command = PlayNow(tables.participant(user))
    for table in _suitable(public, user):
        with suppress(Refused):  # Somebody else took the last seat.
            change(table.code, command)
            return table
    table = _practice_table(public, user)
    change(table.code, command)
    return table


def _suitable(public: QuerySet[Table], user: User) -> list[Table]:
    """The best first. Only the user's own tables, and those that have a visitor, are read."""
    who, seats = tables.participant(user), Seat.objects.filter(left_at=None, user__isnull=False)
    own = public.filter(id__in=seats.filter(user=user).values("table"))
    # Not by `has_room`: the last seat may be one that an earlier press has kept for them.
    most = min(user.wallet.balance, MAX_BUY_IN)
    others = public.filter(id__in=seats.values("table"), buy_in__lte=most)
    here = visitors((own | others).values_list("code", flat=True))
    found = [
        table
        for table in (own | others.filter(code__in=here)).order_by("id")
        if suits(table.table_state, who, here.get(table.code, set()))
    ]
    return sorted(found, key=lambda table: preference(table.table_state, who))


@transaction.atomic
def _practice_table(public: QuerySet[Table], user: User) -> Table:
    """One of the user's making that only bots are at, or else a new one."""
    # With the wallet locked, a second press waits for the first, and finds its table.
    balance = ledger.lock(user.wallet.id)[user.wallet.id].balance
    variant, terms = _practice_terms(user, balance)
    who = tables.participant(user)
    for table in public.filter(made_by=user, variant=variant, buy_in__lte=terms.buy_in):
        if table.table_state.terms.rules == terms.rules and left_to_bots(table.table_state, who):
            return table
    return tables.make_table(user, variant, terms)


def _practice_terms(user: User, balance: int) -> tuple[Variant, Terms]:
    on_offer = Variant.objects.filter(on_offer=True)
    gentle = on_offer.filter(least_stake__lte=MAX_BUY_IN // STAKES_IN_A_BUY_IN)
    if not (variant := gentle.first() or on_offer.order_by("least_stake").first()):
        raise Refused("no_variant", _("No game is on offer just now."))
    rules = variant.rules_near(min_bet=min(STAKE, balance // STAKES_IN_A_BUY_IN))
    buy_in = min(tables.usual_buy_in(user, rules.min_bet), balance)
    if buy_in < (least := max(rules.min_bet, SEATS)):
        text = _("You have %(balance)s chips, and a game takes at least %(least)s.")
        raise Refused("not_enough_chips", text, balance=balance, least=least)
    terms = Terms(tables.usual_name(user), variant.title, rules, SEATS, buy_in, tables.SECONDS, 0)
    return variant, replace(terms, hints=True, practice=True)
