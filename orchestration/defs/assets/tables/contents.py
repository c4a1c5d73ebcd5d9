"""A published table's columns, count and newest rows, as an asset's metadata."""

from collections.abc import Mapping
from typing import Any

import dagster as dg

from orchestration.defs.assets.metadata import ROW_COUNT, SAMPLE_ROWS, sample
from warehouse.tables.outlines import Catalogue, Columns, Outline

COLUMNS = "dagster/column_schema"
# The UI shows only the first few columns without scrolling.
_LEADING = ("title", "price", "currency")


def contents_of(
    catalogue: Catalogue,
    schema: str,
    name: str,
    of_objects: bool = False,
    about: Mapping[str, str] | None = None,
) -> dict[str, Any]:
    """A view gets its columns alone, since reading it may take any time. `about` describes them."""
    if not (columns := catalogue.columns(schema).get(name)):
        return {}
    if not catalogue.is_table(schema, name):
        return {COLUMNS: column_schema(columns)}
    rows = catalogue.newest_rows(schema, name, SAMPLE_ROWS, of_objects)
    shown = sorted(columns, key=lambda column: column not in _LEADING)
    newest = sample(shown, ([row[column] for column in shown] for row in rows))
    return outlined(catalogue.outline(schema, name), about) | {"sample": newest}


def outlined(outline: Outline, about: Mapping[str, str] | None = None) -> dict[str, Any]:
    return {ROW_COUNT: outline.row_count, COLUMNS: column_schema(outline.columns, about)}


def column_schema(columns: Columns, about: Mapping[str, str] | None = None) -> dg.TableSchema:
    described = about or {}
    return dg.TableSchema(
        [dg.TableColumn(n, kind, described.get(n)) for n, kind in columns.items()]
    )
