import subprocess
from pathlib import Path
from tempfile import TemporaryDirectory

import pytest

from launcher.folder import DataFolder
from tests.server import FIVEACES, TIMEOUT, child_environment


@pytest.fixture
def fiveaces(tmp_path):
    """Runs the command to its end in `tmp_path`, with keywords as its environment."""

    def run(*arguments, **env):
        return subprocess.run(
            [*FIVEACES, *arguments],
            cwd=tmp_path,
            env=child_environment(env),
            stdin=subprocess.DEVNULL,
            capture_output=True,
            text=True,
            timeout=TIMEOUT,
        )

    return run


@pytest.fixture
def folder():
    """A data folder yet to be made. Not in `tmp_path`, which under root is closed to Postgres."""
    with TemporaryDirectory() as parent:
        Path(parent).chmod(0o711)
        yield DataFolder(Path(parent, "five aces").resolve())
