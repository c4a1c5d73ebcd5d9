"""The share of today's objects that have each field. A wrapper knows it only as it was learned."""

from collections.abc import Sequence

import polars as pl

from extractors.wrappers.fields import field_key
from extractors.wrappers.wrapper import Field
from orchestration.explaining.harvested import HarvestedSite

# A wrapper is learned from a sample, so a smaller difference may be chance.
DRIFT = 0.15

_VALUE_COLUMNS = {"number": "value_number", "date": "value_date"}


def has_drifted(today: float, learned: float) -> bool:
    return abs(today - learned) >= DRIFT


def describe_coverage(today: float, learned: float) -> str:
    return f"{today:.0%}" + f" (learned at {learned:.0%})" * has_drifted(today, learned)


def column_coverage(site: HarvestedSite) -> dict[str, float]:
    """As in the wide table, where a value that is not of its column's type is none."""
    fields = site.scan("fields").collect()
    core = fields.filter("is_core")["field"]
    counts = site.scan("objects").select(**{name: _objects_with(name) for name in core}).collect()
    filled = counts.row(0, named=True) if len(core) else {}
    kinds = {column: _objects_with(column) for column in ("value", *_VALUE_COLUMNS.values())}
    in_pairs = _pairs(site).group_by("field").agg(**kinds).collect()
    by_field = in_pairs.rows_by_key("field", named=True, unique=True)
    for name, kind in fields.filter(~pl.col("is_core")).select("field", "type").iter_rows():
        filled[name] = by_field.get(name, {}).get(_VALUE_COLUMNS.get(kind, "value"), 0)
    total = _object_count(site)
    return {name: count / total for name, count in filled.items()}


def label_coverage(site: HarvestedSite, fields: Sequence[Field]) -> dict[str, float]:
    """For fields that have no column, by their labels in any spelling."""
    names = {field_key(*label): field.field for field in fields for label in field.labels}
    labels = site.scan("pairs").select("label_source", "label").unique().collect()
    owners = pl.Series(
        [names.get(field_key(*label)) for label in labels.iter_rows()], dtype=pl.String
    )
    named = _pairs(site).join(labels.with_columns(name=owners).lazy(), ["label_source", "label"])
    filled = dict(named.group_by("name").agg(_objects_with("value")).collect().iter_rows())
    total = _object_count(site)
    return {field.field: filled.get(field.field, 0) / total for field in fields}


def _pairs(site: HarvestedSite) -> pl.LazyFrame:
    return site.scan("pairs").join(site.scan("objects").select("url", "object_id"), "url")


def _objects_with(column: str) -> pl.Expr:
    return pl.col("object_id").filter(pl.col(column).is_not_null()).n_unique()


def _object_count(site: HarvestedSite) -> int:
    return max(1, int(site.scan("objects").select(pl.col("object_id").n_unique()).collect().item()))
