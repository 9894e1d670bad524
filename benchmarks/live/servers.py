"""Starting the two servers, on the benchmark's own Postgres and Redis."""

import os
import socket
import subprocess
import sys
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path

from benchmarks.live.dialect import Failed
from launcher.folder import DataFolder
from launcher.postgres import Postgres
from launcher.redis import Redis

FIVEACES = Path(sys.executable).with_name("fiveaces")
PEER = Path(__file__).with_name("peer")


@dataclass(frozen=True)
class Server:
    port: int
    pid: int


@contextmanager
def ours(workers: int = 1) -> Iterator[Server]:
    port = _free_port()
    with _running([FIVEACES, "serve", f"--port={port}", f"--workers={workers}"]) as pid:
        yield Server(port, pid)


@contextmanager
def peer(on_postgres: bool) -> Iterator[Server]:
    port = _free_port()
    store = [Postgres(DataFolder.from_environment()).sockets] if on_postgres else []
    with _running(["node", PEER / "server.js", str(port), *store], NODE_ENV="production") as pid:
        yield Server(port, pid)


def audit() -> None:
    folder = DataFolder.from_environment().path
    done = subprocess.run([FIVEACES, "audit"], cwd=folder, capture_output=True, text=True)
    if done.returncode:
        raise Failed(f"The audit failed:\n{done.stdout}{done.stderr}")


def store_pids() -> tuple[int, int]:
    """Postgres's and Redis's."""
    folder = DataFolder.from_environment()
    postgres = (Postgres(folder).cluster / "postmaster.pid").read_text().split()[0]
    with Redis(folder).connect() as redis:
        return int(postgres), redis.info("server")["process_id"]


def _free_port() -> int:
    with socket.create_server(("127.0.0.1", 0)) as listener:
        return int(listener.getsockname()[1])


@contextmanager
def _running(command: Sequence[str | Path], **env: str) -> Iterator[int]:
    folder = DataFolder.from_environment().path  # Where there is nobody's `.env` to read.
    with subprocess.Popen(
        command, cwd=folder, env=os.environ | env, stdout=subprocess.PIPE, text=True
    ) as server:
        try:
            if not any(" is at http" in line for line in server.stdout or ()):
                raise Failed(f"{command[0]} did not start.")
            yield server.pid
        finally:
            server.terminate()
