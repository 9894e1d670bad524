from typing import Any, dataclass_transform

import msgspec


@dataclass_transform(frozen_default=True)
class View(msgspec.Struct, frozen=True, omit_defaults=True, gc=False):
    """Part of a frame. A field that has a default is left out while it has that value."""


class Frame(View, tag_field="type"):
    """One message on a socket."""


def serialise(frame: Frame) -> str:
    return msgspec.json.encode(frame).decode()


def for_page(value: object) -> Any:
    """As plain dicts and lists, for `json_script` and `JsonResponse`."""
    return msgspec.to_builtins(value, str_keys=True)
