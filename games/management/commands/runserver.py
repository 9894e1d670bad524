from typing import Any

from django.conf import settings
from django.core.management.commands import runserver

from games.management.commands import serve
from launcher.address import Address

SOURCE = ["accounts", "api", "clubs", "config", "games", "launcher", "templates"]


class Command(runserver.Command):
    help = "Serves the live site as `serve` does, and restarts it when the code changes."
    addr: str
    port: str

    def run(self, **options: Any) -> None:
        if not options["skip_checks"]:
            self.check()
        watch = [settings.BASE_DIR / name for name in SOURCE] if options["use_reloader"] else []
        serve.Command().serve(Address(self.addr, int(self.port)), watch=watch)
