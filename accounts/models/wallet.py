import pgtrigger
from django.db import models
from django.db.models import F, Q
from django.utils import timezone
from django.utils.translation import gettext
from django.utils.translation import gettext_lazy as _

MAX_CHIPS = 1_000_000_000  # In any one amount that a person types.


def unchanging() -> pgtrigger.Protect:
    return pgtrigger.Protect(name="unchanging", operation=pgtrigger.Update | pgtrigger.Delete)


class Wallet(models.Model):
    """A user's chips, a table's or a prize pool. Only `accounts.ledger` changes a balance."""

    user = models.OneToOneField("User", models.PROTECT, null=True, verbose_name=_("user"))
    balance = models.PositiveBigIntegerField(_("balance"), default=0)

    class Meta:
        verbose_name = _("wallet")
        verbose_name_plural = _("wallets")

    def __str__(self) -> str:
        return str(self.user or gettext("A table or a prize pool"))


class Transfer(models.Model):
    """Chips going from one wallet to another. No wallet means the house, which has no balance."""

    class Reason(models.TextChoices):
        SIGN_UP = "sign_up", _("Starting chips")
        REFILL = "refill", _("Daily refill")
        BUY_IN = "buy_in", _("Buy-in")
        TOP_UP = "top_up", _("Top-up")
        PAY_OUT = "pay_out", _("Paid out")
        ENTRY_FEE = "entry_fee", _("Tournament entry fee")
        REFUND = "refund", _("Entry fee returned")
        PRIZE = "prize", _("Tournament prize")
        GRANTED = "granted", _("Granted by an admin")
        TAKEN = "taken", _("Taken by an admin")
        DELETED = "deleted", _("Account deleted")

    source = models.ForeignKey(
        Wallet,
        models.PROTECT,
        null=True,
        related_name="paid",
        verbose_name=_("from"),
        db_index=False,
    )
    target = models.ForeignKey(
        Wallet,
        models.PROTECT,
        null=True,
        related_name="received",
        verbose_name=_("to"),
        db_index=False,
    )
    amount = models.PositiveBigIntegerField(_("amount"))
    reason = models.CharField(_("reason"), choices=Reason)
    note = models.CharField(_("note"), max_length=200, blank=True)
    made_by = models.ForeignKey(
        "User",
        models.PROTECT,
        null=True,
        related_name="+",
        verbose_name=_("made by"),
        db_index=False,
    )
    made_at = models.DateTimeField(_("made at"), default=timezone.now)
    # Each side's balance afterwards, so that a statement never has to add up the past.
    source_balance = models.PositiveBigIntegerField(_("payer's balance"), null=True)
    target_balance = models.PositiveBigIntegerField(_("payee's balance"), null=True)

    class Meta:
        verbose_name = _("transfer")
        verbose_name_plural = _("transfers")
        indexes = [
            models.Index(fields=["source", "id"], name="transfer_by_source"),
            models.Index(fields=["target", "id"], name="transfer_by_target"),
            models.Index(
                fields=["target", "made_at"], condition=Q(reason="refill"), name="transfer_refills"
            ),
        ]
        constraints = [
            models.CheckConstraint(condition=Q(amount__gt=0), name="transfer_moves_chips"),
            models.CheckConstraint(
                condition=(Q(source__isnull=False) | Q(target__isnull=False))
                & ~Q(source=F("target"), target__isnull=False, source__isnull=False),
                name="transfer_has_two_sides",
            ),
        ]
        triggers = [unchanging()]

    def __str__(self) -> str:
        return f"{self.get_reason_display()}: {self.amount}"
