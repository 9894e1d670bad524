"""A private server, shared by every command that runs on one data folder.

The first command to need it starts it, and the last to finish stops it. Each holds a shared lock
in between, which is how the last one knows. After `kill -9` the next command adopts the server.
"""

import shutil
import time
from abc import ABC, abstractmethod
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from pathlib import Path
from typing import ClassVar

from config.launcher import account, locks
from config.launcher.errors import CannotStart
from config.launcher.folder import DataFolder
from config.launcher.signals import uninterrupted

PATIENCE = 60  # Seconds for a server to start or stop.


class Daemon(ABC):
    name: ClassVar[str]

    def __init__(self, folder: DataFolder) -> None:
        self.folder = folder
        self.sockets = folder.sockets(self.name)
        self.log = folder.path / f"{self.name}.log"

    @property
    @abstractmethod
    def url(self) -> str:
        """The address for Django's settings, known before the server starts."""

    @abstractmethod
    def find_program(self) -> Path:
        """The server's executable, fetched if the machine has none."""

    @abstractmethod
    def answers(self) -> bool: ...

    @abstractmethod
    def start(self, program: Path) -> None: ...

    @abstractmethod
    def stop(self, program: Path) -> None: ...

    @contextmanager
    def running(self) -> Iterator[None]:
        turn = self.folder.path / f"{self.name}.lock"
        users = self.folder.path / f"{self.name}-users.lock"

        def leave() -> None:
            with uninterrupted(), locks.exclusive(turn):
                if not locks.is_held(users):
                    if self.answers():
                        self.stop(program)
                    shutil.rmtree(self.sockets, ignore_errors=True)

        with ExitStack() as stack:
            with locks.exclusive(turn):
                program = self.find_program()
                account.make_private_folder(self.sockets)
                stack.callback(leave)
                stack.enter_context(locks.shared(users))
                with uninterrupted():  # A server caught half started would be left behind.
                    if not self.answers():
                        self.start(program)
            yield

    def launch(self, *command: str | Path, env: dict[str, str] | None = None) -> None:
        """Run a command that puts the server in the background, and wait for it to answer."""
        with self.log.open("ab") as log:
            self.log.chmod(0o600)
            failed = account.run(*command, env=env, log=log).returncode
        deadline = time.monotonic() + PATIENCE
        while not self.answers():
            if failed or time.monotonic() > deadline:
                raise CannotStart(f"{self.name.title()} did not start. See why in {self.log}.")
            time.sleep(0.01)
