"""Making tables: a host's own, and a rematch."""

import string
import time
from contextlib import suppress

from django.db import transaction
from django.utils.crypto import get_random_string
from django.utils.translation import gettext
from msgspec.structs import replace

from accounts import ledger
from accounts.models import User, Wallet
from games.actions.change import announce_new, change, new_secret
from games.models import Table, Variant
from games.play.chips import rematch_scores, standings
from games.play.commands.hosting import AddBot
from games.play.commands.seating import Reserve
from games.play.commands.site import OfferRematch, SeatHouse
from games.play.lineup import Status
from games.play.matchmaking import STAKES_IN_A_BUY_IN
from games.play.seat import Participant
from games.play.table import MAX_NAME, Ending, TableState, Terms
from games.play.timing import REMATCH_SECONDS
from games.rules.house_rules import MAX_PLAYERS
from games.rules.refusal import Refused
from games.rules.refusal import gettext_noop as _
from games.store.saving import columns

BUY_IN = 100
SECONDS = 30
MAX_TABLES_PER_USER = 20  # Unfinished, of one user's making.


def participant(user: User) -> Participant:
    return Participant(user.username, user.id)


def usual_name(host: User) -> str:
    return (gettext("%(name)s's table") % {"name": host.username})[:MAX_NAME]


def usual_buy_in(host: User, stake: int) -> int:
    """More for higher stakes, as far as the host could still pay it."""
    return max(BUY_IN, stake, min(STAKES_IN_A_BUY_IN * stake, host.wallet.balance))


@transaction.atomic
def make_table(
    host: User, variant: Variant, terms: Terms, rematch_of: Table | None = None
) -> Table:
    _check_room_for_another(host)
    now = time.time()
    code = get_random_string(14, string.ascii_lowercase + string.digits)  # 72 bits.
    scores = rematch_scores(rematch_of.table_state) if rematch_of else ()
    table = TableState(code, terms, participant(host), new_secret(), now, now, scores=scores)
    announce_new(table)
    row = Table.objects.create(
        code=code,
        name=terms.name,
        variant=variant,
        game=terms.rules.game,
        private=terms.private,
        buy_in=terms.buy_in,
        wallet=Wallet.objects.create(),
        made_by=host,
        rematch_of=rematch_of,
        **columns(table),
    )
    if terms.house_banks:
        change(code, SeatHouse())
        row.refresh_from_db()
    return row


def _check_room_for_another(host: User) -> None:
    ledger.lock(host.wallet.id)  # So that requests made at once are counted one after the other.
    if Table.objects.unfinished().filter(made_by=host).count() >= MAX_TABLES_PER_USER:
        text = _("You have made %(most)s tables that are still open. End one of them first.")
        raise Refused("too_many_tables", text, most=MAX_TABLES_PER_USER)


@transaction.atomic
def rematch(code: str, user: User) -> Table:
    """The one rematch of a finished match, made by whichever of its players asks first."""
    old = Table.objects.select_for_update(no_key=True).get(code=code)
    players = [standing.who for standing in standings(old.table_state)]
    if old.table_state.ending is Ending.ADMIN:
        raise Refused("closed", _("An admin closed this table. Make a new one instead."))
    if old.status != Status.FINISHED or not old.table_state.match_begun:
        raise Refused("no_match", _("Only a finished match can have a rematch."))
    if user.id not in [player.user for player in players]:
        raise Refused("not_seated", _("Only its players can ask for a rematch."))
    if old.table_state.rematch:
        return old.rematch
    table = make_table(user, old.variant, _rematch_terms(old, len(players)), rematch_of=old)
    for bot in [player for player in players if player.level][: table.table_state.terms.seats - 1]:
        change(table.code, AddBot(user.id, bot.level, bot.name))
    people = User.objects.filter(id__in=[player.user for player in players], is_active=True)
    for person in people.order_by("id"):
        with suppress(Refused):  # The variant may now have fewer seats.
            change(table.code, Reserve(participant(person), REMATCH_SECONDS))
    change(code, OfferRematch(table.code))
    return table


def _rematch_terms(old: Table, players: int) -> Terms:
    variant, terms = old.variant, old.table_state.terms
    if not variant.on_offer:
        raise Refused("retired", _("This game is no longer on offer. Make a new table instead."))
    rules = variant.rules_near(terms.rules.min_bet, terms.rules.max_bet, raises=terms.rules.raises)
    return replace(
        terms,
        variant=variant.title,
        rules=rules,
        rules_changed=rules != terms.rules,
        # A public match starts when it is full, so it has a seat for each player and no more.
        seats=min(terms.seats if terms.private else players, MAX_PLAYERS[rules.game]),
        buy_in=max(terms.buy_in, rules.min_bet),
    )
