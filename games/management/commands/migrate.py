from typing import Any

from django.core.management.commands import migrate

from games.management import schema


class Command(migrate.Command):
    """Django's, but it takes turns with other processes, and waits for tables that are in use."""

    def handle(self, *args: Any, **options: Any) -> None:
        with schema.locked():
            super().handle(*args, **options)
