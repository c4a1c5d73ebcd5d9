"""The columns of the frames that pass between stages."""

from collections.abc import Mapping, Sequence
from typing import Any

import polars as pl

MONEY = pl.Decimal(18, 4)

TEMPLATES = pl.Schema(
    {
        "template_id": pl.String(),
        "page_count": pl.Int64(),
        "page_share": pl.Float64(),
        "is_object_template": pl.Boolean(),
        "confidence": pl.Float64(),
        "reason": pl.String(),
    }
)

# `flaw` says what was wrong with a page that could not be read whole.
PAGE_TEMPLATES = pl.Schema(
    {
        "url": pl.String(),
        "template_id": pl.String(),
        "is_object_page": pl.Boolean(),
        "reason": pl.String(),
        "encoding": pl.String(),
        "flaw": pl.String(),
    }
)

OBJECTS = pl.Schema(
    {
        "url": pl.String(),
        "object_id": pl.String(),
        "title": pl.String(),
        "price": MONEY,
        "regular_price": MONEY,
        "price_unit": pl.String(),
        "currency": pl.String(),
        "availability": pl.String(),
        "sku": pl.String(),
        "gtin": pl.String(),
        "brand": pl.String(),
    }
)

# `field` names the pair's column in the site's wide table.
PAIRS = pl.Schema(
    {
        "url": pl.String(),
        "position": pl.Int32(),
        "section": pl.String(),
        "label": pl.String(),
        "label_source": pl.String(),
        "field": pl.String(),
        "value": pl.String(),
        "value_number": pl.Float64(),
        "value_unit": pl.String(),
        "value_date": pl.Date(),
        "xpath": pl.String(),
        "confidence": pl.Float64(),
    }
)

# `is_core` marks the fixed columns of `OBJECTS`.
FIELDS = pl.Schema(
    {
        "field": pl.String(),
        "label": pl.String(),
        "label_source": pl.String(),
        "type": pl.String(),
        "unit": pl.String(),
        "coverage": pl.Float64(),
        "confidence": pl.Float64(),
        "is_core": pl.Boolean(),
    }
)

# `change` is one of: moved, relabelled, added, lost, kept.
FIELD_CHANGES = pl.Schema(
    {
        "field": pl.String(),
        "change": pl.String(),
        "old_label": pl.String(),
        "new_label": pl.String(),
        "old_rule": pl.String(),
        "new_rule": pl.String(),
        "coverage_before": pl.Float64(),
        "coverage_after": pl.Float64(),
        "samples_before": pl.List(pl.String()),
        "samples_after": pl.List(pl.String()),
    }
)

DOUBTS = pl.Schema({"kind": pl.String(), "message": pl.String()})


def of(schema: pl.Schema, rows: Sequence[Mapping[str, Any]]) -> pl.DataFrame:
    return pl.DataFrame({name: [row[name] for row in rows] for name in schema}, schema)
