"""`dataclasses.replace` for frozen values, at a fraction of its cost. A move makes ten copies.

It would copy a cached property too, so it is not for a `Move`.
"""

from typing import TYPE_CHECKING

__all__ = ["replace"]

if TYPE_CHECKING:
    from dataclasses import replace  # So that mypy still checks each field's name and type.
else:

    def replace(value, /, **changes):
        copy = object.__new__(type(value))
        copy.__dict__.update(value.__dict__, **changes)
        return copy
