"""Gold as CSV, in whichever dialect a spreadsheet or a person wrote."""

from __future__ import annotations

import csv
import io
import re
from collections.abc import Callable, Iterator, Sequence
from itertools import islice

from extractors.document.text_files import DELIMITERS, cells_of
from extractors.gold.entries import COLUMNS, REQUIRED_COLUMNS, Entry, LineError, column_name

# Room for a title and some notes above the header.
MAX_HEADER_LINE = 50

# After an odd run of quotes, since an even one is text inside the cell.
_SPACE_AFTER_QUOTE = re.compile(r'(?<!")("(?:"")*) +$')


def csv_entries(text: str) -> Iterator[Entry]:
    return (Entry(line, *cells) for line, cells in csv_rows(text, COLUMNS, REQUIRED_COLUMNS))


def csv_rows(
    text: str, columns: Sequence[str], required: Sequence[str]
) -> Iterator[tuple[int, list[str]]]:
    """Each row's line number, and its cells under `columns`."""
    header_line, delimiter, names = _find_header(text, columns, required)
    places = [names.index(name) if name in names else None for name in columns]
    for line, cells in _rows(text, header_line, delimiter, names, _is_filler):
        yield line, ["" if place is None else cells[place].strip() for place in places]


def csv_table(text: str, required: str) -> Iterator[dict[str, str]]:
    """Each row with all its cells, under the headings as they are written."""
    header_line, delimiter, names = _find_header(text, [required], [required])
    _, headings = next(_records(text, header_line - 1, delimiter))
    if twice := [name for name in names if name and names.count(name) > 1]:
        raise LineError(header_line, f"two columns are named {twice[0]}")
    headings = [its.strip() or f"column_{n}" for n, its in enumerate(headings, 1)]
    for _, cells in _rows(text, header_line, delimiter, names, _is_blank):
        yield dict(zip(headings, cells, strict=False))


def _rows(
    text: str,
    header_line: int,
    delimiter: str,
    names: list[str],
    is_filler: Callable[[list[str]], bool],
) -> Iterator[tuple[int, list[str]]]:
    """Each as wide as the header, up to its last name."""
    width = max(place for place, name in enumerate(names) if name) + 1
    for line, cells in _records(text, header_line, delimiter):
        if is_filler(cells) or _repeats_header(cells, names):
            continue
        if any(cell.strip() for cell in cells[width:]):
            raise LineError(
                line,
                f"{len(cells)} cells under {width} headings; quote a value that has {delimiter!r}",
            )
        yield line, cells[:width] + [""] * (width - len(cells))


def possible_headers(text: str) -> Iterator[tuple[int, str, list[str]]]:
    """Each of the first lines as each delimiter splits it: its number, the delimiter, its cells."""
    # The limit is the whole process's, and its default of 128 kB refuses a long description.
    csv.field_size_limit(max(csv.field_size_limit(), len(text)))
    for number, line in enumerate(islice(io.StringIO(text), MAX_HEADER_LINE), 1):
        for delimiter in DELIMITERS:
            yield number, delimiter, cells_of(line, delimiter)


def _find_header(
    text: str, columns: Sequence[str], required: Sequence[str]
) -> tuple[int, str, list[str]]:
    """The header's line number, its delimiter and its column names."""
    nearest_line, missing = 1, list(required)
    for number, delimiter, cells in possible_headers(text):
        names = [column_name(cell) for cell in cells]
        absent = [name for name in required if name not in names]
        if not absent:
            if twice := [name for name in columns if names.count(name) > 1]:
                raise LineError(number, f"two columns are named {twice[0]}")
            return number, delimiter, names
        if len(absent) < len(missing):
            nearest_line, missing = number, absent
    if len(required) == 1:
        raise LineError(nearest_line, f"no column is named {required[0]}")
    wanted = f"{', '.join(required[:-1])} and {required[-1]}"
    raise LineError(nearest_line, f"expected a header with {wanted}; missing: {', '.join(missing)}")


def _records(text: str, header_line: int, delimiter: str) -> Iterator[tuple[int, list[str]]]:
    """Each record under the header, with the line that it starts on."""
    lines = islice(io.StringIO(text), header_line, None)
    # Being strict is what keeps a stray quote from swallowing the rows after it.
    reader = csv.reader(
        (_SPACE_AFTER_QUOTE.sub(r"\1", line) for line in lines),
        delimiter=delimiter,
        skipinitialspace=True,
        strict=True,
    )
    line = header_line + 1
    try:
        for cells in reader:
            yield line, cells
            line = header_line + reader.line_num + 1
    except csv.Error as error:
        cause = 'a quoted cell is not closed properly; write a quote inside one as ""'
        raise LineError(line, cause) from error


def _is_blank(cells: list[str]) -> bool:
    return not "".join(cells).strip()


def _is_filler(cells: list[str]) -> bool:
    joined = "".join(cells).strip()
    return not joined or (joined.startswith("#") and "://" not in "".join(cells[1:]))


def _repeats_header(cells: list[str], names: list[str]) -> bool:
    """Joined files repeat their header."""
    return len(cells) == len(names) and all(
        column_name(cell) == name for cell, name in zip(cells, names, strict=True)
    )
