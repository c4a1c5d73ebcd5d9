"""The polars schemas of the frames that pass between stages."""

import json
from collections.abc import Mapping, Sequence
from typing import Any

import polars as pl

from extractors.columns import COLUMNS

_TYPES: dict[str, pl.DataType] = {
    "text": pl.String(),
    "text[]": pl.List(pl.String()),
    "boolean": pl.Boolean(),
    "integer": pl.Int32(),
    "bigint": pl.Int64(),
    "double": pl.Float64(),
    "decimal(18, 4)": pl.Decimal(18, 4),
    "date": pl.Date(),
}


def schema_of(table: str, without: str | None = None) -> pl.Schema:
    """`without` is a column that is only added when the frame is stored."""
    columns = COLUMNS[table].items()
    return pl.Schema({name: _TYPES[kind] for name, kind in columns if name != without})


TEMPLATES = schema_of("templates")
PAGE_TEMPLATES = schema_of("page_templates")
OBJECTS = schema_of("objects")
PAIRS = schema_of("pairs")
VARIANTS = schema_of("variants")
IMAGES = schema_of("images")
FIELDS = schema_of("fields", without="position")
FIELD_CHANGES = schema_of("field_changes", without="change_id")
DOUBTS = schema_of("doubts", without="position")
# What tells objects apart, besides their columns. It is stored, but not published.
MARKS = pl.Schema(dict.fromkeys(("url", "source_url", "key", "language", "facts"), pl.String()))
# How many of a page's objects the compiled rules read, and how many were weighed. Not published.
READINGS = pl.Schema({"url": pl.String(), "compiled": pl.Int32(), "weighed": pl.Int32()})


def of(schema: pl.Schema, rows: Sequence[Mapping[str, Any]]) -> pl.DataFrame:
    return pl.DataFrame({name: [row[name] for row in rows] for name in schema}, schema)


def pairs_of(objects: Sequence[Mapping[str, Any]]) -> pl.DataFrame:
    """Column by column, since a row for each pair would hold all of its object's values."""
    pairs = [pair for row in objects for pair in row["pairs"]]
    owners = [row for row in objects for _ in row["pairs"]]
    columns = {n: [row[n] for row in (owners if n in OBJECTS else pairs)] for n in PAIRS}
    return pl.DataFrame(columns, PAIRS)


def variants_of(objects: Sequence[Mapping[str, Any]]) -> pl.DataFrame:
    rows = [
        {**row, **variant, "position": position, "options": _json(variant["options"])}
        for row in objects
        for position, variant in enumerate(row["variants"], 1)
    ]
    return of(VARIANTS, rows)


def images_of(objects: Sequence[Mapping[str, Any]]) -> pl.DataFrame:
    rows = [
        {**row, "position": position, "image_url": image_url}
        for row in objects
        for position, image_url in enumerate(row["images"], 1)
    ]
    return of(IMAGES, rows)


def _json(options: Mapping[str, str]) -> str:
    return json.dumps(options, ensure_ascii=False)
