"""Finding Postgres and Redis: the machine's own if they will do, else fetched ones."""

import os
import re
from collections.abc import Iterator
from functools import cache
from pathlib import Path

from launcher import account, fetch

OLDEST_POSTGRES = 14  # Django's floor.
FETCHED_POSTGRES = 17
OLDEST_REDIS = 6

# Where Debian, Red Hat, Homebrew and Postgres.app put programs that they keep off PATH.
OFF_PATH = [
    "usr/lib/postgresql/*/bin",
    "usr/pgsql-*/bin",
    "opt/homebrew/opt/postgresql*/bin",
    "usr/local/opt/postgresql*/bin",
    "Applications/Postgres.app/Contents/Versions/*/bin",
]


def postgres(version: int | None = None) -> Path:
    """The `postgres` of that major version, or of any that will do. Its tools lie beside it."""
    for program, found in _installed("postgres"):
        suits = found == version if version else found >= OLDEST_POSTGRES
        if suits and program.with_name("initdb").exists():
            return program
    version = version or FETCHED_POSTGRES
    advice = f"install PostgreSQL {version}, or set DATABASE_URL"
    return fetch.package("postgresql", version, advice) / "postgres"


@cache  # A restore runs four tools, and each search runs programs too.
def postgres_tools(version: int) -> Path:
    """The folder of pg_dump, pg_restore and psql, which a machine may have without the server."""
    for program, found in _installed("pg_dump"):
        if found == version:
            return program.parent
    return fetch.package("postgresql", version, f"or install PostgreSQL {version}'s client")


def redis() -> Path:
    for name in ("redis-server", "valkey-server"):
        for program, found in _installed(name):
            if found >= OLDEST_REDIS:
                return program
    advice = "install Redis or Valkey, or set REDIS_URL"
    return fetch.package("valkey-server", None, advice) / "valkey-server"


def _installed(name: str) -> Iterator[tuple[Path, int]]:
    """Each program of that name that the account can run, with its major version."""
    folders = [Path(folder).absolute() for folder in os.get_exec_path()]
    for pattern in OFF_PATH:
        folders += sorted(Path("/").glob(pattern), reverse=True)
    for folder in folders:
        program = folder / name
        try:
            # Postgres's tools lie beside a link's target. Redis goes by the name it is called by.
            program = program if name.endswith("-server") else program.resolve(strict=True)
            banner = account.run(program, "--version").stdout
        except OSError:
            continue
        if version := re.search(r"(?:\(PostgreSQL\) | v=)(\d+)", banner):
            yield program, int(version[1])
