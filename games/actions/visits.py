from games.models import Event, Seat


def note_visit(code: str, user: int, kind: Event.Kind) -> None:
    """Keep a seated player's comings and goings, for when they say that they were cut off."""
    seats = Seat.objects.filter(table__code=code, user=user, left_at=None)
    if table := seats.values_list("table", flat=True).first():
        Event.objects.create(table_id=table, user_id=user, kind=kind)
