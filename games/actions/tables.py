"""Making tables: a host's own, one for "Play now", and a rematch."""

import string
import time
from dataclasses import replace

from django.db import transaction
from django.db.models import Count, Q
from django.utils.crypto import get_random_string
from django.utils.translation import gettext

from accounts import ledger
from accounts.models import User, Wallet
from games.actions.change import change, new_secret
from games.actions.store import columns
from games.models import Table, Variant
from games.play import table as play
from games.play.chips import carried_on, standings
from games.play.commands.hosting import AddBot
from games.play.commands.seating import open_seats
from games.play.commands.site import OfferRematch
from games.play.lineup import Status
from games.rules.house_rules import MOST_PLAYERS
from games.rules.refusal import Refused
from games.rules.refusal import gettext_noop as _
from games.strategy.bots import Level

BUY_IN = 100
STAKES_IN_A_BUY_IN = 10
SECONDS = 30
MOST_TABLES = 20  # Unfinished, of one user's making.


def who(user: User) -> play.Who:
    return play.Who(user.username, user.id)


def usual_name(host: User) -> str:
    return (gettext("%(name)s's table") % {"name": host.username})[: play.MAX_NAME]


@transaction.atomic
def make_table(
    host: User, variant: Variant, terms: play.Terms, rematch_of: Table | None = None
) -> Table:
    _check_room_for_another(host)
    now = time.time()
    code = get_random_string(14, string.ascii_lowercase + string.digits)  # 72 bits.
    scores = carried_on(rematch_of.play) if rematch_of else ()
    table = play.Table(code, terms, who(host), new_secret(), now, now, scores=scores)
    return Table.objects.create(
        code=code,
        name=terms.name,
        variant=variant,
        game=terms.rules.game,
        private=terms.private,
        wallet=Wallet.objects.create(),
        made_by=host,
        rematch_of=rematch_of,
        **columns(table),
    )


def _check_room_for_another(host: User) -> None:
    ledger.lock(host.wallet.id)  # So that requests made at once are counted one after the other.
    if Table.objects.unfinished().filter(made_by=host).count() >= MOST_TABLES:
        text = _("You have made %(most)s tables that are still open. End one of them first.")
        raise Refused("too_many_tables", text, most=MOST_TABLES)


def play_now(user: User) -> Table:
    """A public open table that the user can sit at: their own, one with people, or a new one."""
    tables = Table.objects.unfinished().filter(private=False, state__terms__rounds=0)
    if own := tables.filter(seats__user=user, seats__left_at=None).first():
        return own
    people = Count("seats", filter=Q(seats__left_at=None, seats__user__isnull=False))
    affordable = tables.filter(state__terms__buy_in__lte=min(user.wallet.balance, 2 * BUY_IN))
    for table in affordable.annotate(people=people).filter(people__gt=0).order_by("-people")[:50]:
        if _welcomes(table.play, user):
            return table
    # One that they left to its bots. A new one each time would soon reach `MOST_TABLES`.
    for left in affordable.filter(made_by=user, state__host=None):
        if left.play.seats and user.id not in left.play.removed:
            return left
    return _table_with_bots(user)


def _welcomes(table: play.Table, user: User) -> bool:
    """Whether there is a seat, and somebody awake to play with."""
    awake = any(s.who.user and s.idle_since is None and not s.leaving for s in table.seats)
    # Hints must be seen before sitting, and "Play now" seats its user at once.
    hinted = table.terms.hints and not table.terms.practice
    return awake and not hinted and bool(open_seats(table)) and user.id not in table.removed


@transaction.atomic
def _table_with_bots(user: User) -> Table:
    if not (variant := Variant.objects.filter(on_offer=True).first()):
        raise Refused("no_variant", _("No game is on offer just now."))
    rules = variant.rules_near(min_bet=5)
    buy_in = min(max(BUY_IN, STAKES_IN_A_BUY_IN * rules.min_bet), user.wallet.balance)
    if buy_in < (least := max(rules.min_bet, 4)):
        text = _("You have %(balance)s chips, and a game takes at least %(least)s.")
        raise Refused("not_enough_chips", text, balance=user.wallet.balance, least=least)
    terms = play.Terms(usual_name(user), variant.title, rules, 4, buy_in, SECONDS, rounds=0)
    table = make_table(user, variant, replace(terms, hints=True, practice=True))
    for level in Level.EASY, Level.STEADY:
        change(table.code, AddBot(user.id, level))
    return table


@transaction.atomic
def rematch(code: str, user: User) -> Table:
    """The one rematch of a finished match, made by whichever of its players asks first."""
    old = Table.objects.select_for_update(no_key=True).get(code=code)
    players = [standing.who for standing in standings(old.play)]
    if old.status != Status.FINISHED or not old.play.match_begun:
        raise Refused("no_match", _("Only a finished match can have a rematch."))
    if user.id not in [player.user for player in players]:
        raise Refused("not_seated", _("Only its players can ask for a rematch."))
    if old.play.rematch:
        return old.rematch
    table = make_table(user, old.variant, _rematch_terms(old, len(players)), rematch_of=old)
    for bot in [player for player in players if player.level][: table.play.terms.seats - 1]:
        change(table.code, AddBot(user.id, bot.level, bot.name))
    change(code, OfferRematch(table.code))
    return table


def _rematch_terms(old: Table, players: int) -> play.Terms:
    variant, terms = old.variant, old.play.terms
    if not variant.on_offer:
        raise Refused("retired", _("This game is no longer on offer. Make a new table instead."))
    rules = variant.rules_near(terms.rules.min_bet, terms.rules.max_bet, raises=terms.rules.raises)
    return replace(
        terms,
        variant=variant.title,
        rules=rules,
        rules_changed=rules != terms.rules,
        # A public match starts when it is full, so it has a seat for each player and no more.
        seats=min(terms.seats if terms.private else players, MOST_PLAYERS[rules.game]),
        buy_in=max(terms.buy_in, rules.min_bet),
    )
