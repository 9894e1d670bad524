"""Chips between the house and a user: the daily refill, and an admin's grant."""

from django.db import transaction
from django.db.models import Sum
from django.utils import timezone

from accounts import ledger
from accounts.models import SiteSettings, Transfer, User
from games.actions.users import lock_undeleted_user
from games.rules.refusal import Refused
from games.rules.refusal import gettext_noop as _


def chips_at_tables(user: User) -> int:
    """The user's stacks, with what they have in pots."""
    return user.seats.filter(left_at=None).aggregate(chips=Sum("stack"))["chips"] or 0


def refill_due(user: User) -> int:
    """What the user's refill would be now, which may be nothing."""
    short = SiteSettings.load().daily_refill - user.wallet.balance
    if short <= 0:
        return 0
    midnight = timezone.now().replace(hour=0, minute=0, second=0, microsecond=0)  # In UTC.
    if user.wallet.received.filter(reason=Transfer.Reason.REFILL, made_at__gte=midnight).exists():
        return 0
    return max(0, short - chips_at_tables(user))


@transaction.atomic
def refill(user: User) -> int:
    # With the wallet locked, no other claim, buy-in or pay-out can slip between count and transfer.
    ledger.lock(user.wallet.id)
    user.wallet.refresh_from_db()
    if not (amount := refill_due(user)):
        text = _("The refill comes once each UTC day, when you have under %(level)s chips in all.")
        raise Refused("no_refill", text, level=SiteSettings.load().daily_refill)
    ledger.transfer(ledger.HOUSE, user.wallet.id, amount, Transfer.Reason.REFILL)
    user.wallet.refresh_from_db()
    return amount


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
        text = _("%(name)s has only %(balance)s chips in their wallet.")
        raise Refused("not_enough_chips", text, name=user, balance=short.balance) from None
