"""Players' comings and goings, kept for when they say that they were cut off."""

from collections.abc import Iterable

from django.db import connection
from django.utils import timezone

from games.models import Event
from games.store.sql import for_rows

# In SQL because a restart brings one for every socket at once.
RECORD = """
    INSERT INTO games_event (table_id, user_id, kind, at, heard_at)
    SELECT games_table.id, visit.user_id, kind, at, to_timestamp(heard_at)
    FROM jsonb_to_recordset(%s::jsonb)
        AS visit (code text, user_id bigint, kind text, at timestamptz, heard_at float8)
    JOIN games_table USING (code)
    WHERE EXISTS (
        SELECT FROM games_seat WHERE table_id = games_table.id AND user_id = visit.user_id
    )
"""

Visit = tuple[str, int, Event.Kind, float | None]  # Table, user, what, and when last heard from.


def record(visits: Iterable[Visit]) -> None:
    """Those of users who have sat at the table. Spectators leave no trace."""
    now = timezone.now()
    rows = [
        {"code": code, "user_id": user, "kind": kind.value, "at": now, "heard_at": heard_at}
        for code, user, kind, heard_at in visits
    ]
    with connection.cursor() as cursor:
        cursor.execute(*for_rows(RECORD, rows))
