"""Finding the records in a file, which holds one, or one on each line."""

import io
import json
import re
from collections.abc import Iterator
from itertools import chain
from typing import TextIO

from games.rules import fields
from games.rules.refusal import Refused
from games.rules.refusal import gettext_noop as _

MAX_CHARACTERS = 1_000_000  # In one record.
ARRAY_OF_OBJECTS = re.compile(r"\s*\[\s*\{")


def sources(file: io.BufferedReader) -> Iterator[tuple[int | None, str]]:
    """The text of each record, with its line where there is one on each. Memory stays bounded."""
    # Windows programs add a BOM, and PowerShell saves UTF-16.
    encoding = json.detect_encoding(file.peek(4)[:4])
    with io.TextIOWrapper(file, encoding=encoding, errors="replace") as text:
        yield from _sources(_lines(text))


def _sources(lines: Iterator[str]) -> Iterator[tuple[int | None, str]]:
    head, size = [], 0
    for line in lines:
        head.append(line)
        if (size := size + len(line)) > MAX_CHARACTERS:
            break
    if _one_on_each_line(head):
        numbered = enumerate(chain(head, lines), start=1)
        yield from ((number, line) for number, line in numbered if line.strip())
    else:
        yield None, "".join(head)


def parse(source: str) -> object:
    if ARRAY_OF_OBJECTS.match(source):
        text = _("This is a JSON array. Put one record on each line, as jq -c '.[]' does.")
        raise Refused("malformed", text)
    if len(source) > MAX_CHARACTERS:
        raise Refused("too_large", _("A record may have %(most)s characters."), most=MAX_CHARACTERS)
    if not source.strip():
        raise Refused("malformed", _("The file is empty."))
    return fields.parse(source)


def _lines(file: TextIO) -> Iterator[str]:
    """Each line, cut off just past the limit."""
    while line := file.readline(MAX_CHARACTERS + 1):
        yield line.removeprefix("\ufeff")  # Files joined end to end keep their BOMs.
        while line and not line.endswith("\n"):
            line = file.readline(MAX_CHARACTERS)


def _one_on_each_line(head: list[str]) -> bool:
    """Whether some line is a record by itself, which is never so inside an indented one."""
    for line in head:
        if line.strip() == "[":
            return False  # An array, whose last line may be a record by itself.
        if not line.lstrip().startswith("{"):
            continue  # Parsing every line of a long indented file would take seconds.
        try:
            if "format" in fields.mapping(fields.parse(line), "record"):
                return True
        except Refused:
            continue
    return False
