"""Checking the books: each module gives a sentence for everything in its part that is off."""

from collections.abc import Iterator
from contextlib import contextmanager

from django.db import connection, transaction

from games.audit import rounds, tables, wallets


def faults() -> Iterator[str]:
    with _one_snapshot():
        yield from wallets.faults()
        yield from tables.faults()
        yield from rounds.faults()


@contextmanager
def _one_snapshot() -> Iterator[None]:
    """Read the site as it was at one moment, so that play meanwhile cannot look like a fault."""
    nested = connection.in_atomic_block  # Then the caller has already chosen what is seen.
    with transaction.atomic():
        if not nested:
            with connection.cursor() as cursor:
                cursor.execute("SET TRANSACTION ISOLATION LEVEL REPEATABLE READ, READ ONLY")
        yield
