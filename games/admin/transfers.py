"""The ledger."""

from django.contrib import admin
from django.db.models import Model, Prefetch, Q, QuerySet
from django.http import HttpRequest
from django.utils.translation import gettext
from django.utils.translation import gettext_lazy as _

from accounts.models import Transfer, User, Wallet
from games.admin import links
from games.admin.keyset import UserOrTableSearchAdmin
from games.admin.rounds import LatestRoundsAdmin
from games.models import Table

OWNERS = "user", "table", "tournament"  # A wallet has exactly one.


@admin.register(Transfer)
class TransferAdmin(LatestRoundsAdmin, UserOrTableSearchAdmin):
    list_display = ["made_at", "payer", "payee", "amount", "reason", "note", "rounds_link"]
    list_filter = ["reason", "made_at"]
    fields = [
        "made_at",
        "amount",
        "payer",
        "source_balance",
        "payee",
        "target_balance",
        "reason",
        "note",
        "made_by",
    ]

    def get_queryset(self, request: HttpRequest) -> QuerySet[Transfer]:
        wallets = Wallet.objects.select_related(*OWNERS).defer("table__state", "tournament__state")
        return Transfer.objects.prefetch_related(
            Prefetch("source", wallets), Prefetch("target", wallets)
        )

    def of_user(self, user: User) -> Q:
        return Q(source=user.wallet) | Q(target=user.wallet)

    def at_table(self, table: Table) -> Q:
        return Q(source=table.wallet_id) | Q(target=table.wallet_id)

    def subject(self, obj: Transfer) -> User | Table:
        """Its table if it has one, and else its user."""
        owners = [_owner(wallet) for wallet in (obj.source, obj.target) if wallet]
        return next(each for kind in (Table, User) for each in owners if isinstance(each, kind))

    @admin.display(description=_("from"))
    def payer(self, transfer: Transfer) -> str:
        return _side(transfer.source)

    @admin.display(description=_("to"))
    def payee(self, transfer: Transfer) -> str:
        return _side(transfer.target)


def _owner(wallet: Wallet) -> Model:
    owner: Model = next(filter(None, (getattr(wallet, name, None) for name in OWNERS)))
    return owner


def _side(wallet: Wallet | None) -> str:
    return links.to_row(_owner(wallet)) if wallet else gettext("The house")
