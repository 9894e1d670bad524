"""Loading a table from its row, and saving changes to tables that nobody else has changed since."""

from collections.abc import Sequence
from contextlib import nullcontext
from datetime import UTC, datetime
from typing import Any

import orjson
from django.db import connection, transaction

from games import models
from games.actions.effects import Change, write_effects
from games.play.lineup import status
from games.play.state import read_state, write_state
from games.play.table import Effect, Table
from games.play.timing import due_at

# In SQL because `bulk_update` cannot check each row's version, nor say which rows it saved.
UPDATE = """
    UPDATE games_table AS old
    SET state = new.state, version = new.version, status = new.status, due_at = new.due_at
    FROM jsonb_to_recordset(%s::jsonb) AS new
        (code text, loaded bigint, state jsonb, version bigint, status text, due_at timestamptz)
    WHERE old.code = new.code AND old.version = new.loaded AND old.id = ANY(ARRAY(
        SELECT id FROM games_table WHERE code = ANY(%s) FOR NO KEY UPDATE {if_locked}
    ))
    RETURNING old.code, old.id, old.wallet_id
"""


def load(code: str) -> Table:
    return read_state(models.Table.objects.values_list("state", flat=True).get(code=code))


def save(before: Table, after: Table, effects: Sequence[Effect]) -> bool:
    return bool(_save([Change(before, after, effects)], if_locked=""))


def save_together(changes: Sequence[Change]) -> set[str]:
    """The codes of those that were saved. A locked table is passed over, to hold up no other."""
    return _save(changes, if_locked="SKIP LOCKED")


def _save(changes: Sequence[Change], if_locked: str) -> set[str]:
    by_code = {each.after.code: each for each in changes}
    rows = [
        {"code": code, "loaded": each.before.version, **columns(each.after)}
        for code, each in by_code.items()
    ]
    values: list[Any] = [orjson.dumps(rows).decode(), list(by_code)]
    has_effects = any(each.effects for each in changes)
    with transaction.atomic() if has_effects else nullcontext(), connection.cursor() as cursor:
        # This locks the tables' rows, which always come before any wallet's.
        cursor.execute(UPDATE.format(if_locked=if_locked), values)
        saved = cursor.fetchall()
        write_effects(
            {
                models.Table(id=id, wallet_id=wallet): by_code[code]
                for code, id, wallet in saved
                if by_code[code].effects
            }
        )
    return {code for code, _, _ in saved}


def columns(table: Table) -> dict[str, object]:
    due = due_at(table)
    return {
        "state": write_state(table),
        "version": table.version,
        "status": status(table),
        "due_at": None if due is None else datetime.fromtimestamp(due, UTC),
    }
