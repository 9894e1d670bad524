"""Telling, before Django loads, whether a command line needs Postgres and Redis."""

import runpy
from collections.abc import Sequence
from importlib.util import find_spec
from pathlib import Path

from django.core.management import find_commands

SETTINGS = Path(__file__).parent.with_name("config") / "settings.py"
SELF_CONTAINED = {"compilemessages", "findstatic", "makemessages", "replay", "review", "startapp"}


def needs_services(arguments: Sequence[str]) -> bool:
    if not arguments or arguments[0] in SELF_CONTAINED:
        return False
    if {"-h", "--help", "--version"}.intersection(arguments):
        return False
    return arguments[0] in _installed_commands()


def _installed_commands() -> set[str]:
    # Run, not imported: Django must read the settings afresh once the services are known.
    apps = runpy.run_path(str(SETTINGS))["INSTALLED_APPS"]
    specs = [find_spec(app.partition(".apps.")[0]) for app in ["django.core", *apps]]
    return {
        command
        for spec in specs
        if spec
        for folder in spec.submodule_search_locations or []
        for command in find_commands(f"{folder}/management")
    }
