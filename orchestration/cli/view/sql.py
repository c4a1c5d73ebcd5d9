"""`winnow sql`."""

from __future__ import annotations

import csv
import shutil
import sys
import tempfile
from collections.abc import Iterator
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from orchestration.cli import options
from orchestration.cli.terminal import to_json
from orchestration.cli.view.export import note_written
from orchestration.messages.plain_text import plain
from warehouse import connect
from warehouse.home import Home

if TYPE_CHECKING:
    from duckdb import DuckDBPyConnection

Rows = Iterator[tuple[Any, ...]]

_BINARY_FORMATS = ("parquet", "xlsx")


@click.command(short_help="Query the warehouse.")
@click.argument("query")
@click.option(
    "--format",
    "output_format",
    type=click.Choice(["table", "csv", "json", "jsonl", "ndjson", *_BINARY_FORMATS]),
    help="[default: table, or that of the --output file's suffix]",
)
@click.option(
    "-o",
    "--output",
    type=click.Path(dir_okay=False, path_type=Path),
    metavar="FILE",
    help="Write this file, as `winnow export` would.",
)
@options.bom_option
@options.home_option
def sql(
    query: str, output_format: str | None, output: Path | None, bom: bool, home_path: Path | None
) -> None:
    """Run a read-only QUERY in DuckDB's SQL. `show all tables` lists what there is."""
    from warehouse.exporting.choosing import check_query, plain_errors
    from warehouse.exporting.writing import write_rows

    if output and output_format == "table":
        raise click.UsageError("--format table is for the screen, not for --output.")
    if not output and bom:
        raise click.UsageError("--bom needs --output FILE.")
    if not output and output_format in _BINARY_FORMATS and sys.stdout.isatty():
        raise click.UsageError(f"{output_format} is not text: give --output FILE.")
    with connect(Home.at(home_path).root) as db, plain_errors():
        check_query(db, query)
        if output:
            note_written(write_rows(db, db.sql(query), output, output_format, bom), output)
        elif output_format in _BINARY_FORMATS:
            with tempfile.TemporaryDirectory(prefix="winnow-") as folder:
                write_rows(db, db.sql(query), path := Path(folder) / "rows", output_format)
                with path.open("rb") as file:
                    shutil.copyfileobj(file, sys.stdout.buffer)
        else:
            columns = _distinct([column[0] for column in db.execute(query).description])
            _PRINTERS[output_format or "table"](columns, _rows(db))


def _rows(db: DuckDBPyConnection) -> Rows:
    while batch := db.fetchmany(1000):
        yield from batch


def _distinct(names: list[str]) -> list[str]:
    """A join can repeat a name, and a JSON object would keep only one of the values."""
    distinct: list[str] = []
    for name in names:
        while name in distinct:
            name += "_"
        distinct.append(name)
    return distinct


def _print_table(columns: list[str], rows: Rows) -> None:
    from orchestration.cli.tables import print_table

    print_table(columns, list(rows))


def _print_csv(columns: list[str], rows: Rows) -> None:
    is_terminal = sys.stdout.isatty()

    def show(cell: object) -> object:
        if isinstance(cell, bool | list | dict):
            return to_json(cell)
        return plain(cell) if is_terminal and isinstance(cell, str) else cell

    writer = csv.writer(sys.stdout, lineterminator="\n")
    writer.writerow(map(show, columns))
    writer.writerows(map(show, row) for row in rows)


def _print_json(columns: list[str], rows: Rows) -> None:
    print("[", end="")
    for number, row in enumerate(rows):
        print(
            ",\n " if number else "", to_json(dict(zip(columns, row, strict=True))), sep="", end=""
        )
    print("]")


def _print_json_lines(columns: list[str], rows: Rows) -> None:
    for row in rows:
        print(to_json(dict(zip(columns, row, strict=True))))


_PRINTERS = {
    "table": _print_table,
    "csv": _print_csv,
    "json": _print_json,
    "jsonl": _print_json_lines,
    "ndjson": _print_json_lines,
}
