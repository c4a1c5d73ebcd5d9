"""Counts and sample rows for the UI."""

import re
from collections.abc import Iterable, Sequence
from decimal import Decimal

import dagster as dg
import polars as pl

SAMPLE_ROWS = 5
SAMPLE_CHARACTERS = 400
ROW_COUNT = "dagster/row_count"


def count(frame: pl.LazyFrame) -> int:
    return int(frame.select(pl.len()).collect().item())


def frame_sample(frame: pl.LazyFrame, rows: int = SAMPLE_ROWS) -> dg.TableMetadataValue:
    head = frame.head(rows).collect()
    return sample(head.columns, head.iter_rows())


def sample(columns: Sequence[str], rows: Iterable[Sequence[object]]) -> dg.TableMetadataValue:
    """As a table, not Markdown, so that text from pages stays text."""
    records = [dg.TableRecord(dict(zip(columns, map(_cell, row), strict=True))) for row in rows]
    schema = dg.TableSchema([dg.TableColumn(column) for column in columns])
    return dg.MetadataValue.table(records, schema)


def markdown_text(text: str) -> str:
    """For a description, in which text from pages must not become a link or an image."""
    return re.sub(r"([\\`*\[\]<>])", r"\\\1", text)


def _cell(value: object) -> str:
    shown = round(float(value), 4) if isinstance(value, float | Decimal) else value
    return "" if shown is None else str(shown)[:SAMPLE_CHARACTERS]
