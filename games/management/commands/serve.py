from argparse import ArgumentParser
from collections.abc import Sequence
from io import StringIO
from pathlib import Path
from typing import Any

import segno
from django.conf import settings
from django.core.management import BaseCommand, CommandError
from django.db import connection

from accounts import first_admin
from games.management import daily_backups, preparing, schema, servers
from launcher import web
from launcher.address import Address, add_arguments


class Command(BaseCommand):
    help = "Starts the services, migrates, and serves the site."

    def add_arguments(self, parser: ArgumentParser) -> None:
        add_arguments(parser)
        parser.add_argument("--workers", type=int, default=1, help="Server processes. Default: 1.")

    def handle(self, *, host: str, port: int, workers: int, **options: Any) -> None:
        if workers < 1:
            raise CommandError("--workers must be 1 or more.")
        self.serve(Address(host, port), workers=workers)

    def serve(self, address: Address, *, workers: int = 1, watch: Sequence[Path] = ()) -> None:
        with web.listen(address) as listener:
            servers.join()
            self._prepare()
            welcome = _welcome(address)
            connection.close()
            web.when_answering(address.local(), lambda: self._say(welcome))
            with daily_backups.kept():
                web.serve(listener, workers=workers, watch=watch)

    def _prepare(self) -> None:
        with schema.locked():
            if file := preparing.back_up_before_upgrade():
                self._say(f"Upgrading the database. It is backed up as it was in {file}")
            preparing.bring_up_to_date()

    def _say(self, text: str) -> None:
        self.stdout.write(text)
        self.stdout.flush()  # Into a pipe, it would otherwise wait until the server stops.


def _welcome(address: Address) -> str:
    lines = [f"Five Aces is at {address.local().url}/"]
    is_open = not address.resolve().is_loopback
    if is_open or settings.SITE_URL:
        lines.append(f"Others join at {settings.PUBLIC_URL}/")
    if is_open:
        lines.append(_qr_code(f"{settings.PUBLIC_URL}/"))
    if path := first_admin.link_path():
        lines.append(f"Make the first admin at {settings.SITE_URL or address.local().url}{path}")
    lines.append("Press Ctrl-C to stop.")
    return "\n".join(lines)


def _qr_code(url: str) -> str:
    drawing = StringIO()
    segno.make_qr(url).terminal(drawing, compact=True, border=2)
    return drawing.getvalue()
