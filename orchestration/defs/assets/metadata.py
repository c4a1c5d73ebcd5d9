"""Counts and sample rows for the UI."""

from collections.abc import Iterable, Sequence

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


def _cell(value: object) -> str:
    shown = round(value, 3) if isinstance(value, float) else value
    return "" if shown is None else str(shown)[:SAMPLE_CHARACTERS]
