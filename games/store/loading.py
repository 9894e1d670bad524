"""Reading a table from its row."""

from games.models import Table
from games.play.table import TableState


def load(code: str) -> TableState:
    return Table.objects.only("state").get(code=code).table_state
