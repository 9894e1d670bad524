"""Finding the tables that the server must act on."""

import time
from datetime import timedelta

from django.core.cache import cache
from django.db import transaction
from django.utils import timezone

from games.models import Table

CLAIM = timedelta(seconds=4)  # After this, a table whose claimer died is due again.
BATCH = 100
DOWN_SECONDS = 4  # A gap this long in every process's clock means that the site was down.


def claim_due() -> list[str]:
    """The codes of the tables that are due, which no other process will claim for a moment."""
    now = timezone.now()
    with transaction.atomic():
        due = Table.objects.filter(due_at__lte=now).order_by("due_at")
        unlocked = due.select_for_update(no_key=True, skip_locked=True)
        codes = list(unlocked.values_list("code", flat=True)[:BATCH])
        Table.objects.filter(code__in=codes).update(due_at=now + CLAIM)
    return codes


def up_since() -> float:
    """Note that the site is up, and say since when it has been."""
    since = float(cache.get("up_since") or time.time())
    cache.set("up_since", since, DOWN_SECONDS)
    return since
