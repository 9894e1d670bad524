"""Loading a table from its row, and saving it if nobody else has in the meantime."""

from collections.abc import Sequence
from datetime import UTC, datetime

from django.db import transaction

from games import models
from games.actions.effects import write_effects
from games.play.lineup import status
from games.play.state import read_state, write_state
from games.play.table import Effect, Table
from games.play.timing import due_at


def load(code: str) -> Table:
    return read_state(models.Table.objects.values_list("state", flat=True).get(code=code))


def save(before: Table, after: Table, effects: Sequence[Effect]) -> bool:
    if not effects:
        return _update(before, after)
    with transaction.atomic():
        # The update locks the table's row, which always comes before any wallet's.
        if saved := _update(before, after):
            write_effects(after, effects)
        return saved


def columns(table: Table) -> dict[str, object]:
    due = due_at(table)
    return {
        "state": write_state(table),
        "version": table.version,
        "status": status(table),
        "due_at": None if due is None else datetime.fromtimestamp(due, UTC),
    }


def _update(before: Table, after: Table) -> bool:
    unchanged = models.Table.objects.filter(code=before.code, version=before.version)
    return bool(unchanged.update(**columns(after)))
