"""Every table's state against its wallet, its seats and its rounds."""

from collections import Counter
from collections.abc import Iterator

from django.db.models import Count, Max, Q, Sum
from django.utils.translation import gettext as _

from accounts.models import Transfer
from games.models import RoundPlayer, Table
from games.play.table import TableState
from games.rules.refusal import Refused

BATCH = 200


def faults() -> Iterator[str]:
    tables = Table.objects.select_related("wallet").prefetch_related("seats__user")
    for table in tables.order_by("id").iterator(BATCH):
        for fault in _faults(table):
            yield _("Table %(code)s: %(fault)s") % {"code": table.code, "fault": fault}


def _faults(table: Table) -> Iterator[str]:
    try:
        state = table.table_state
        stacks = sum(map(state.stack, state.seats))
    except (Refused, LookupError, TypeError, ValueError):
        yield _("Its state cannot be read.")  # The cause might quote dice yet to be thrown.
        return
    pot = state.in_play.round.pot if state.in_play else 0
    if table.wallet.balance != stacks + pot:
        text = _("Its wallet holds %(balance)s chips, but its stacks and pot come to %(chips)s.")
        yield text % {"balance": table.wallet.balance, "chips": stacks + pot}
    yield from _funding(table, state)
    yield from _seats(table, state)
    yield from _winnings(table)
    yield from _numbers(table, state)


def _funding(table: Table, state: TableState) -> Iterator[str]:
    if table.for_points != state.terms.for_points:
        yield _("Its row and its state differ on whether it is for points.")
    wallet = table.wallet_id
    with_a_wallet = Q(source=wallet, target__isnull=False) | Q(target=wallet, source__isnull=False)
    if state.terms.for_points and Transfer.objects.filter(with_a_wallet).exists():
        yield _("It is for points, but chips have passed between it and another wallet.")


def _seats(table: Table, state: TableState) -> Iterator[str]:
    rows = {(s.number, s.user_id, s.bot, s.stack) for s in table.seats.all() if not s.left_at}
    seats = {(s.number, s.who.user, s.who.bot, s.stack) for s in state.seats}
    for number in sorted({seat[0] for seat in rows ^ seats}):
        yield _("The row for seat %(number)s differs from the table's state.") % {"number": number}


def _winnings(table: Table) -> Iterator[str]:
    """What a player has or left with, less what they brought, is what their rounds won them."""
    gained, won = Counter[str](), Counter[str]()
    for seat in table.seats.all():
        gained[str(seat)] += seat.stack - seat.bought
    players = RoundPlayer.objects.filter(round__table=table).values_list("bot", "user__username")
    for bot, user, net in players.annotate(Sum("net")):
        won[bot or user] += net
    for name in sorted({*gained, *won}):
        if gained[name] != won[name]:
            text = _("The stack of %(name)s changed by %(gained)+d, but their rounds by %(won)+d.")
            yield text % {"name": name, "gained": gained[name], "won": won[name]}


def _numbers(table: Table, state: TableState) -> Iterator[str]:
    ended = state.dealt - bool(state.in_play)
    stored = table.rounds.aggregate(count=Count("id"), last=Max("number", default=0))
    if not ended == stored["count"] == stored["last"]:
        text = _("It has played rounds up to %(ended)s, but stores %(count)s, up to %(last)s.")
        yield text % {"ended": ended, **stored}
