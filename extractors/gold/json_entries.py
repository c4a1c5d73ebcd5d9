"""Gold as JSON Lines. Indented objects and one array of them are read too."""

from __future__ import annotations

import json
import re
from collections.abc import Iterator

from extractors.gold.entries import COLUMNS, Entry, LineError, column_name

_BETWEEN_OBJECTS = re.compile(r"(?:[\s,\[\]\x1e]|(?:#|//).*)*")
# Numbers keep their spelling: 12.50 is not 12.5 on the page.
_DECODER = json.JSONDecoder(parse_int=str, parse_float=str, strict=False)


def is_json(text: str) -> bool:
    return text.startswith("{", _next_object(text, 0))


def json_entries(text: str) -> Iterator[Entry]:
    for line, record in json_objects(text, "url, label and value"):
        yield from _entries(line, record)


def json_objects(text: str, keys: str) -> Iterator[tuple[int, dict[str, object]]]:
    """Each with its line. `keys` are those that it should have, in words."""
    line, start, end = 1, 0, 0
    while (following := _next_object(text, end)) < len(text):
        line, start = line + text.count("\n", start, following), following
        try:
            record, end = _DECODER.raw_decode(text, start)
        except json.JSONDecodeError as error:
            raise LineError(line, f"not valid JSON ({error.msg.lower()})") from error
        except RecursionError as error:
            raise LineError(line, "the JSON is nested too deeply") from error
        if not isinstance(record, dict):
            raise LineError(line, f"expected an object with {keys}")
        yield line, record


def _next_object(text: str, position: int) -> int:
    between = _BETWEEN_OBJECTS.match(text, position)
    return between.end() if between else position


def _entries(line: int, record: dict[str, object]) -> Iterator[Entry]:
    cells = {column_name(key): cell for key, cell in record.items()}
    others = [name for name in cells if name not in COLUMNS]
    # Read as a page with no pairs, a misspelt or nested form would lose them in silence.
    if others and not cells.keys() & {"label", "is_object"}:
        raise LineError(line, f"expected the keys url, label and value, not {others[0]!r}")
    if cells.get("label") and "value" not in cells:
        raise LineError(line, "a label with no value key")
    url, label, is_object = (
        _text(line, name, cells.get(name)) for name in ("url", "label", "is_object")
    )
    value = cells.get("value")
    for item in (value or [None]) if isinstance(value, list) else [value]:
        yield Entry(line, url, label, _text(line, "value", item), is_object)


def _text(line: int, name: str, cell: object) -> str:
    if isinstance(cell, bool):
        return str(cell).lower()
    if isinstance(cell, str):
        # A NUL and half of a surrogate pair are valid JSON, but no page shows them.
        return cell.replace("\0", "").strip().encode("utf-8", "replace").decode()
    if isinstance(cell, list | dict):
        raise LineError(line, f"{name} must be text, not a list or an object")
    return ""  # null, or the NaN that pandas writes for it
