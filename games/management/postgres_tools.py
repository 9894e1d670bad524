"""Running pg_dump, pg_restore and psql, of the same major version as the site's Postgres."""

import os
import subprocess
from pathlib import Path
from typing import IO

from django.core.management import CommandError
from django.db import connection
from psycopg.conninfo import make_conninfo

from launcher import outside, programs


def database() -> str:
    """The option that names the site's database. Other users can read it, so it has no password."""
    given = outside.for_libpq(connection.get_connection_params() | {"password": None})
    return f"--dbname={make_conninfo(**given)}"


def run(
    tool: str,
    *arguments: str | Path,
    failure: str,
    stdin: IO[bytes] | None = None,
    stdout: IO[bytes] | None = None,
) -> bytes:
    """Gives what the tool printed. `failure` is the message if it fails, with a `{reason}`."""
    version = connection.get_database_version()[0]
    password = connection.get_connection_params().get("password")
    result = subprocess.run(
        [programs.postgres_tools(version) / tool, *arguments],
        env={**os.environ, "PGPASSWORD": str(password)} if password else None,
        stdin=stdin or subprocess.DEVNULL,
        stdout=stdout or subprocess.PIPE,
        stderr=subprocess.PIPE,
    )
    if result.returncode:
        reason = result.stderr.decode(errors="replace").partition("\n")[0]
        raise CommandError(failure.format(reason=reason or f"{tool} was stopped"))
    return result.stdout
