from django.db import connection


def release_connection() -> None:
    """Give this thread's connection back to the pool now. Its next query takes another."""
    if not connection.in_atomic_block:
        connection.close()
