"""Chips between the house and a user: the daily refill, and an admin's grant."""

from dataclasses import dataclass
from datetime import datetime, timedelta

from django.db import transaction
from django.db.models import Sum
from django.utils import timezone
from django.utils.timesince import timeuntil
from django.utils.translation import ngettext_lazy

from accounts import ledger
from accounts.models import SiteSettings, Transfer, User
from games import signals
from games.actions.tables import BUY_IN
from games.actions.users import lock_undeleted_user
from games.rules.refusal import Refused
from games.rules.refusal import gettext_noop as _


@dataclass(frozen=True)
class RefillStatus:
    level: int  # What it refills to. 0 where the refill is off.
    chips: int  # The user's, counting those at tables.
    taken: bool  # Today.
    next_at: datetime

    @property
    def amount(self) -> int:
        return 0 if self.taken else max(0, self.level - self.chips)

    @property
    def needed(self) -> bool:
        """Whether the user is down to less than the usual buy-in."""
        return self.chips < BUY_IN


def chips_at_tables(user: User) -> int:
    """Stacks, with what is in pots, and entry fees. A stack for points is the house's."""
    seats = user.seats.filter(left_at=None, table__for_points=False)
    stacks: int = seats.aggregate(chips=Sum("stack", default=0))["chips"]
    entry_fees: int = sum(signals.answers(signals.counting_chips, user=user))
    return stacks + entry_fees


def refill_status(user: User) -> RefillStatus:
    midnight = timezone.now().replace(hour=0, minute=0, second=0, microsecond=0)  # In UTC.
    refills = user.wallet.received.filter(reason=Transfer.Reason.REFILL)
    return RefillStatus(
        level=SiteSettings.load().daily_refill,
        chips=user.wallet.balance + chips_at_tables(user),
        taken=refills.filter(made_at__gte=midnight).exists(),
        next_at=midnight + timedelta(days=1),
    )


def refill_due(user: User) -> int:
    """What the user's refill would be now, which may be nothing."""
    return refill_status(user).amount


@transaction.atomic
def refill(user: User) -> int:
    # With the wallet locked, no other claim, buy-in or pay-out can slip between count and transfer.
    ledger.lock(user.wallet.id)
    user.wallet.refresh_from_db()
    status = refill_status(user)
    if not status.level:
        raise Refused("no_refill", _("This site has no daily refill. An admin can give you chips."))
    if status.taken:
        text = _("You have had today's refill. The next comes in %(wait)s.")
        raise Refused("no_refill", text, wait=timeuntil(status.next_at))
    if not status.amount:
        text = _("The refill is for when you have under %(level)s chips in all.")
        raise Refused("no_refill", text, level=status.level)
    ledger.transfer(ledger.HOUSE, user.wallet.id, status.amount, Transfer.Reason.REFILL)
    user.wallet.refresh_from_db()
    return status.amount


@transaction.atomic
def grant(user: User, amount: int, note: str, admin: User) -> None:
    """Give chips to a user or, with a negative amount, take them from their wallet."""
    lock_undeleted_user(user)
    wallet = user.wallet.id
    try:
        if amount > 0:
            ledger.transfer(ledger.HOUSE, wallet, amount, Transfer.Reason.GRANTED, note, admin)
        else:
            ledger.transfer(wallet, ledger.HOUSE, -amount, Transfer.Reason.TAKEN, note, admin)
    except ledger.NotEnoughChips as short:
        text = ngettext_lazy(
            "%(name)s has only %(balance)s chip in their wallet.",
            "%(name)s has only %(balance)s chips in their wallet.",
            "balance",
        )
        raise Refused("not_enough_chips", text, name=user, balance=short.balance) from None
