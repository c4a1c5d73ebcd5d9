"""Gold as a plain sheet: a row per object and a column per field."""

from __future__ import annotations

import re

from extractors.gold.csv_entries import csv_rows, possible_headers
from extractors.gold.entries import (
    BLANKS,
    BOOLEANS,
    MAIN_FIELDS,
    REQUIRED_COLUMNS,
    Entry,
    LineError,
    column_name,
)

# A person's remarks, and what an export holds besides the fields.
_NO_FIELDS = """url is_object note notes comment comments remark remarks site objectid sourceurl
    firstseenat lastseenat""".split()
_ROW_NUMBERS = re.compile(r"(?:unnamed\d+)?")
# As in `price:number` and `Price (EUR)`.
_TYPE_OR_CURRENCY = re.compile(r":\s*(?:text|number|date|list)\s*$|(?<=^price)\s*\(.*\)\s*$")


def read_sheet(text: str) -> tuple[list[Entry], list[Entry]] | None:
    """An entry for each page, and one for each filled cell. None if this is no such sheet."""
    if not (header := _header(text)):
        return None
    header_line, headings = header
    columns = [
        (name, _field(heading))
        for heading in headings
        if (name := column_name(heading)) not in _NO_FIELDS
        if not heading.strip().startswith("#") and not _ROW_NUMBERS.fullmatch(name)
    ]
    fields = [field for _, field in columns]
    if twice := [field for field in fields if fields.count(field) > 1]:
        raise LineError(header_line, f"two columns are named {twice[0]}")
    names = [name for name, _ in columns]
    pages: list[Entry] = []
    cells: dict[tuple[str, str], Entry] = {}
    rows = csv_rows(text, ["url", "is_object", *names], ["url", *names])
    for line, (url, flag, *values) in rows:
        pages.append(Entry(line, url, "", "", "true" if flag in BLANKS else flag))
        for field, value in zip(fields, values, strict=True):
            if value in BLANKS:
                continue
            if BOOLEANS.get(flag.lower()) is False:
                raise LineError(line, f"it is no object, and yet has a {field}")
            first = cells.setdefault((url, field), Entry(line, url, field, value, ""))
            if first.value != value:
                raise LineError(
                    line,
                    f"{url} has another {field} on line {first.line}; a list's record needs "
                    "its own url, as `winnow export` gives it",
                )
    return pages, list(cells.values())


def _header(text: str) -> tuple[int, list[str]] | None:
    found, fields_line, has_known_heading = None, None, False
    for line, _, headings in possible_headers(text):
        names = {column_name(heading) for heading in headings} - {""}
        has_fields = not names.isdisjoint(MAIN_FIELDS)
        # With only one of `label` and `value`, it is likelier a file of pairs with a slip.
        if names.issuperset(REQUIRED_COLUMNS):
            return None
        if "url" in names and len(names) > 1 and (has_fields or not names & {"label", "value"}):
            found = found or (line, headings)
        has_known_heading = has_known_heading or not names.isdisjoint(REQUIRED_COLUMNS)
        fields_line = fields_line or (line if has_fields else None)
    if fields_line and not has_known_heading:
        raise LineError(fields_line, "expected a column url beside the fields")
    return found


def _field(heading: str) -> str:
    name = _TYPE_OR_CURRENCY.sub("", heading.strip().lower())
    return re.sub(r"[\s()\[\]:._-]+", "_", name).strip("_")
