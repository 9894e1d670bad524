"""A private server, shared by every command that runs on one data folder.

The first command to need it starts it, and the last to finish stops it. Each holds a shared lock
in between, which is how the last one knows. After `kill -9` the next command adopts the server.
"""

import shutil
import time
from abc import ABC, abstractmethod
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager
from pathlib import Path
from typing import ClassVar

from launcher import account, locks
from launcher.errors import CannotStart
from launcher.folder import DataFolder
from launcher.signals import uninterrupted

TIMEOUT = 30  # Seconds for a server to start or stop.


def _wait_for(condition: Callable[[], bool]) -> None:
    deadline = time.monotonic() + TIMEOUT
    while not condition() and time.monotonic() < deadline:
        time.sleep(0.02)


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

    def is_alive(self) -> bool:
        """Whether any of its processes remains. Each holds the log open, and so keeps it locked."""
        return locks.is_held(self.log)

    def is_up(self) -> bool:
        """Whether it answers, once it has finished any starting, stopping or recovering."""
        _wait_for(lambda: self.answers() or not self.is_alive())
        return self.answers()

    @contextmanager
    def running(self) -> Iterator[Path]:
        """Keep the server up for the block, and yield the folder that holds its tools."""
        turn = self.folder.path / f"{self.name}.lock"
        users = self.folder.path / f"{self.name}-users.lock"

        def leave() -> None:
            with uninterrupted(), locks.exclusive(turn):
                if not locks.is_held(users):
                    if self.is_up():
                        self.stop(program)
                        _wait_for(lambda: not self.is_alive())
                    shutil.rmtree(self.sockets, ignore_errors=True)

        with ExitStack() as stack:
            with locks.exclusive(turn):
                program = self.find_program()
                account.make_private_folder(self.sockets)
                stack.callback(leave)
                stack.enter_context(locks.shared(users))
                with uninterrupted():  # A server caught half started would be left behind.
                    if not self.is_up():
                        self.start(program)
            yield program.parent

    def launch(self, *command: str | Path, env: dict[str, str] | None = None) -> None:
        """Run a command that puts the server in the background, and wait for it to answer."""
        with locks.inheritable(self.log) as log:
            account.run(*command, env=env, log=log)
        if not self.is_up():
            raise CannotStart(f"{self.name.title()} did not start. See why in {self.log}.")
