"""What the CSV and JSON readers both give: one line's cells as text, not yet checked."""

from __future__ import annotations

import re
from typing import NamedTuple

REQUIRED_COLUMNS = ("url", "label", "value")
COLUMNS = (*REQUIRED_COLUMNS, "is_object")


class Entry(NamedTuple):
    line: int
    url: str
    label: str
    value: str
    is_object: str


class LineError(Exception):
    """What is wrong, and on which line of the file."""

    def __init__(self, line: int, cause: str) -> None:
        super().__init__(f"line {line}: {cause}")


def column_name(heading: str) -> str:
    """`Is Object`, `isObject` and `IS-OBJECT` all name `is_object`."""
    name = re.sub(r"[\W_]+", "", heading.lower())
    return "is_object" if name == "isobject" else name
