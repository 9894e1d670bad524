"""The one way in which a table changes."""

import secrets
import time

from games.frames.publish import announce
from games.play.step import Command, step
from games.play.table import TableState
from games.rules.fair import SECRET_BYTES
from games.store.loading import load
from games.store.saving import save


def new_secret() -> str:
    return secrets.token_hex(SECRET_BYTES)


def change(code: str, command: Command) -> TableState:
    while True:
        before = load(code)
        after, effects = step(before, command, time.time(), new_secret())
        if after is before:
            return before
        if save(before, after, effects):  # False: somebody else changed the table first.
            announce(after)
            return after
