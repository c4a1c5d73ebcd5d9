"""Some rows of a site's wide table, with the columns that tell most."""

from dataclasses import dataclass

from duckdb import DuckDBPyConnection

from orchestration.report.cells import cell, with_units
from orchestration.report.rows import Row, fetch_rows
from orchestration.report.site.columns import Column
from warehouse.site_names import wide_table

SAMPLE_OBJECTS = 6
SAMPLE_COLUMNS = 8

_PRICES = ("price", "regular_price")
# These stand in the first cell, or beside the price.
_ELSEWHERE = ("title", "currency", "price_unit")
_CODES = ("sku", "gtin")
_PROSE_CHARACTERS = 80


@dataclass(frozen=True)
class SampleObjects:
    """Each of the `rows` has a `title`, a `url`, and `cells` for the `columns`."""

    table: str
    columns: list[Column]
    rows: list[Row]
    left_out: int


def read_sample_objects(db: DuckDBPyConnection, site: str, columns: list[Column]) -> SampleObjects:
    table = wide_table(db, site)
    rows = fetch_rows(db, f"from {table} order by price is null, md5(url) limit {SAMPLE_OBJECTS}")
    others = [column for column in columns if column.name not in _ELSEWHERE]
    filled = [column for column in others if any(_text(row, column) for row in rows)]
    best = sorted(filled, key=lambda column: _rank(column, rows))[:SAMPLE_COLUMNS]
    shown = [column for column in filled if column in best]
    cells = [
        {"title": row["title"], "url": row["url"], "cells": [_text(row, c) for c in shown]}
        for row in rows
    ]
    return SampleObjects(table, shown, cells, len(others) - len(shown))


def _rank(column: Column, rows: list[Row]) -> tuple[bool, bool, bool, bool, float]:
    """Prices come first, then short values that most rows have, the printed ones before others."""
    texts = [text for row in rows if (text := cell(row[column.name]))]
    is_sparse = 2 * len(texts) < len(rows)
    is_prose = sum(map(len, texts)) > _PROSE_CHARACTERS * len(texts)
    is_printed = column.is_core or column.learned.label_source == "page"
    is_minor = column.name in _CODES or not is_printed
    return column.name not in _PRICES, is_sparse, is_prose, is_minor, -column.coverage


def _text(row: Row, column: Column) -> str:
    if column.name in _PRICES:
        return with_units(row[column.name], row["currency"], row["price_unit"])
    return with_units(row[column.name], column.learned.unit)
