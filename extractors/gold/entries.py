"""What every reader gives: one line's cells as text, not yet checked."""

from __future__ import annotations

import re
from typing import NamedTuple

REQUIRED_COLUMNS = ("url", "label", "value")
COLUMNS = (*REQUIRED_COLUMNS, "is_object")
# `pair_matches` lists them too.
MAIN_FIELDS = ("title", "price", "stock", "availability")
# Spreadsheets write booleans in the user's language.
_TRUE = "true t yes y 1 1.0 wahr waar vrai verdadero vero verdadeiro ja"
_FALSE = "false f no n 0 0.0 falsch onwaar faux falso nein nee"
BOOLEANS = dict.fromkeys(_TRUE.split(), True) | dict.fromkeys(_FALSE.split(), False)
# What programs write in an empty cell.
BLANKS = ("", "NULL", "null", "NA", "N/A", "n/a", "#N/A", "NaN", "nan", "\\N")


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
