"""The base of every immutable value in a round or a table."""

from typing import dataclass_transform

from msgspec import Struct


@dataclass_transform(frozen_default=True)
class Value(Struct, frozen=True, omit_defaults=True, forbid_unknown_fields=True, gc=False):
    """Stored under its fields' names, less those at their defaults: never change either.

    A field that this version does not know is refused on reading, so that none is ever dropped.
    Immutable values form no cycles, so the garbage collector need not track them.
    """
