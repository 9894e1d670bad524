from django.db import connection
from django.utils import timezone

from games.models import Event

# In SQL because a restart brings one for every socket at once.
NOTE = """
    INSERT INTO games_event (table_id, user_id, kind, at)
    SELECT table_id, user_id, %s, %s
    FROM games_seat JOIN games_table ON games_table.id = table_id
    WHERE code = %s AND user_id = %s AND left_at IS NULL
"""


def record_visit(code: str, user: int, kind: Event.Kind) -> None:
    """Keep a seated player's comings and goings, for when they say that they were cut off."""
    with connection.cursor() as cursor:
        cursor.execute(NOTE, [kind.value, timezone.now(), code, user])
