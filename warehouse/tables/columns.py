"""The columns that `sources.yml` declares, for polars and for DuckDB."""

import glob
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache
from pathlib import Path

import polars as pl
from duckdb import DuckDBPyConnection

from warehouse.quoting import identifier, literal
from warehouse.tables.project import PROJECT_FOLDER, read_yaml

_POLARS_TYPES: dict[str, pl.DataType] = {
    "text": pl.String(),
    "text[]": pl.List(pl.String()),
    "boolean": pl.Boolean(),
    "integer": pl.Int32(),
    "bigint": pl.Int64(),
    "double": pl.Float64(),
    "decimal(18, 4)": pl.Decimal(18, 4),
    "date": pl.Date(),
    "timestamp": pl.Datetime("us"),
}


@dataclass(frozen=True)
class StoredTable:
    """`columns` gives each SQL type. `defaults` names the column to read in place of a NULL."""

    name: str
    source: str
    is_extracted: bool
    columns: dict[str, str]
    defaults: dict[str, str]

    @property
    def schema(self) -> pl.Schema:
        return pl.Schema({name: _POLARS_TYPES[kind] for name, kind in self.columns.items()})

    def concat(self, files: Sequence[pl.LazyFrame]) -> pl.LazyFrame:
        """The rows of all files, with the columns that older ones lack."""
        rows = pl.concat([*files, self.schema.to_frame().lazy()], how="diagonal_relaxed")
        return rows.with_columns(pl.coalesce(*names) for names in self.defaults.items())

    def create_view(self, db: DuckDBPyConnection, files: Sequence[Path]) -> None:
        """Creates `raw.<name>` over these Parquet files, with exactly the declared columns."""
        types = {"site": "text", **self.columns}
        nulls = ", ".join(f"null::{kind} as {identifier(name)}" for name, kind in types.items())
        rows = f"select {nulls} where false"
        if listed := ", ".join(literal(glob.escape(str(file))) for file in files):
            options = "union_by_name = true, hive_partitioning = false"
            rows += f" union all by name from read_parquet([{listed}], {options})"
        columns = ", ".join(
            f"{self._value(name)}::{kind} as {identifier(name)}" for name, kind in types.items()
        )
        db.execute(f"create view raw.{self.name} as select {columns} from ({rows})")

    def _value(self, name: str) -> str:
        column = identifier(name)
        if name in self.defaults:
            return f"coalesce({column}, {identifier(self.defaults[name])})"
        return column


@cache
def stored_tables() -> dict[str, StoredTable]:
    return {
        table["name"]: StoredTable(
            name=table["name"],
            source=source["name"],
            is_extracted="extracted" in table.get("config", {}).get("tags", ()),
            columns={column["name"]: column["data_type"] for column in table["columns"]},
            defaults={
                column["name"]: default
                for column in table["columns"]
                if (default := column.get("config", {}).get("meta", {}).get("defaults_to"))
            },
        )
        for source in read_yaml(PROJECT_FOLDER / "models/staging/sources.yml")["sources"]
        for table in source["tables"]
    }
