"""Typed values out of JSON that cannot be trusted. Each refusal names the key at fault."""

import json
import math
from collections.abc import Mapping, Sequence
from typing import Any, TypeVar

from games.rules.refusal import Refused
from games.rules.refusal import gettext_noop as _

MAX_DEPTH = 16

Fields = Mapping[str, object]  # As read, and not yet checked.
Json = dict[str, Any]
Word = TypeVar("Word", bound=str)


def parse(source: str) -> object:
    try:
        value = _decoder.decode(source)
        brackets = source.count("[") + source.count("{")
        too_deep = brackets > MAX_DEPTH and _deeper_than(value, MAX_DEPTH)
    except RecursionError:
        too_deep = True
    except ValueError as error:
        raise Refused("malformed", _("This is not JSON: %(cause)s."), cause=error) from None
    if too_deep:
        raise Refused("malformed", _("JSON may nest %(most)s levels deep."), most=MAX_DEPTH)
    return value


def _finite(number: str) -> float:
    if not math.isfinite(float(number)):
        raise ValueError(f"{number[:20]} is not a finite number")
    return float(number)


_decoder = json.JSONDecoder(parse_constant=_finite, parse_float=_finite)


def _deeper_than(value: object, depth: int) -> bool:
    if not isinstance(value, dict | list):
        return False
    inner = value.values() if isinstance(value, dict) else value
    return depth == 0 or any(_deeper_than(each, depth - 1) for each in inner)


def mapping(value: object, key: str) -> Fields:
    if not isinstance(value, dict):
        # Translators: "key", and any word in quotes that is part of the protocol, stays in English.
        raise Refused("malformed", _("“%(key)s” must be a JSON object."), key=key)
    return {name.lower(): inner for name, inner in value.items()}


def sequence(value: object, key: str) -> Sequence[object]:
    if not isinstance(value, list):
        raise Refused("malformed", _("“%(key)s” must be a list."), key=key)
    return value


def text(value: object, key: str) -> str:
    if not isinstance(value, str):
        raise Refused("malformed", _("“%(key)s” must be text."), key=key)
    return value


def flag(value: object, key: str) -> bool:
    if not isinstance(value, bool):
        raise Refused("malformed", _("“%(key)s” must be true or false."), key=key)
    return value


def integer(value: object, key: str, least: int = 0, most: int = 10**15) -> int:
    """The default `most` is one that every JSON reader still counts exactly."""
    if type(value) is not int:  # Not `isinstance`, which would take `true` for 1.
        raise Refused("malformed", _("“%(key)s” must be a whole number."), key=key)
    if value < least:
        raise Refused("malformed", _("“%(key)s” must be at least %(least)s."), key=key, least=least)
    if value > most:
        raise Refused("malformed", _("“%(key)s” must be at most %(most)s."), key=key, most=most)
    return value


def choice(value: object, key: str, choices: Sequence[Word]) -> Word:
    for word in choices:
        if isinstance(value, str) and value.lower() == word:
            return word
    raise Refused(
        "malformed", _("“%(key)s” must be one of: %(words)s."), key=key, words=", ".join(choices)
    )
