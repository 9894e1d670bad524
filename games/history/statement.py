"""A wallet's transfers, as its owner reads them."""

from dataclasses import dataclass

from accounts.models import Transfer, Wallet
from games.history.paging import Page, Paging
from games.models import Table


@dataclass(frozen=True)
class Line:
    transfer: Transfer
    change: int
    balance: int | None  # Afterwards.
    other_wallet: int | None
    table: Table | None


def statement_page(wallet: Wallet, paging: Paging) -> Page[Line]:
    # Two sources, each in its index's order. One query with OR would sort every transfer.
    sources = [side.values_list("id", flat=True) for side in (wallet.paid, wallet.received)]
    return paging.page("id", sources, lambda ids: _lines(wallet, ids))


def _lines(wallet: Wallet, ids: list[int]) -> list[Line]:
    transfers = Transfer.objects.filter(id__in=ids).order_by("-id")
    wallets = {side for each in transfers for side in (each.source_id, each.target_id) if side}
    found = Table.objects.filter(wallet__in=wallets).defer("state")
    tables: dict[int | None, Table] = {table.wallet_id: table for table in found}
    return [
        Line(each, -each.amount, each.source_balance, each.target_id, tables.get(each.target_id))
        if each.source_id == wallet.id
        else Line(
            each, each.amount, each.target_balance, each.source_id, tables.get(each.source_id)
        )
        for each in transfers
    ]
