"""Rows as an aligned table on standard output."""

import shutil
import sys
from collections.abc import Sequence
from datetime import datetime
from decimal import Decimal
from itertools import accumulate

from rich.cells import cell_len, set_cell_size

from orchestration.cli.terminal import to_json
from orchestration.messages.plain_text import plain

GAP = "  "
# On a terminal, cells are cut to share its width, but no further than this.
NARROWEST_CUT = 24


def print_table(
    columns: Sequence[str], rows: Sequence[Sequence[object]], widest: int | None = None
) -> None:
    """Fits a terminal, and says what it left out. In a pipe or file only `widest` cuts a cell."""
    lines = [[plain(name) for name in columns], *([_show(cell) for cell in row] for row in rows)]
    widths = [max(cell_len(line[index]) for line in lines) for index in range(len(columns))]
    widths = [min(width, widest or width) for width in widths]
    if sys.stdout.isatty():
        widths = _fit(widths, shutil.get_terminal_size().columns)
    is_number = [
        any(type(row[index]) in (int, float, Decimal) for row in rows)
        for index in range(len(widths))
    ]
    lines.insert(1, ["─" * width for width in widths])
    for line in lines:
        print(GAP.join(map(_pad, line, widths, is_number)).rstrip())
    if hidden := columns[len(widths) :]:
        print(plain(f"Too wide to show: {', '.join(hidden)}"))


def _fit(widths: list[int], room: int) -> list[int]:
    cut = min(max(widths), room)
    while cut > NARROWEST_CUT and sum(min(w, cut) + len(GAP) for w in widths) > room + len(GAP):
        cut -= 1
    widths = [min(width, cut) for width in widths]
    ends = accumulate(width + len(GAP) for width in widths)
    return widths[: max(1, sum(end <= room + len(GAP) for end in ends))]


def _pad(text: str, width: int, is_number: bool) -> str:
    spare = width - cell_len(text)
    if spare < 0:
        return set_cell_size(text, width - 1) + "…"
    return " " * spare + text if is_number else text + " " * spare


def _show(cell: object) -> str:
    if cell is None:
        return ""
    if isinstance(cell, Decimal):
        whole, _, fraction = f"{cell:f}".partition(".")
        return f"{whole}.{fraction[:2]}{fraction[2:].rstrip('0')}" if fraction else whole
    if isinstance(cell, datetime):
        return cell.isoformat(" ", "seconds")
    return to_json(cell) if isinstance(cell, bool | list | dict) else plain(str(cell))
