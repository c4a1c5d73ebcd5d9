"""What tables hold, at a glance."""

from collections import defaultdict
from typing import Any, NamedTuple

from duckdb import DuckDBPyConnection

from warehouse.quoting import identifier

# Each column's type, in their order.
Columns = dict[str, str]


class Outline(NamedTuple):
    columns: Columns
    row_count: int


class Catalogue:
    """The tables and views that a database has now, by schema and name."""

    def __init__(self, db: DuckDBPyConnection) -> None:
        self.db = db
        self._columns: dict[str, dict[str, Columns]] = defaultdict(lambda: defaultdict(dict))
        for schema, name, column, kind in db.execute(
            """select schema_name, table_name, column_name, data_type from duckdb_columns()
            where not internal order by column_index"""
        ).fetchall():
            self._columns[schema][name][column] = kind
        self._tables = set(
            db.execute("select schema_name, table_name from duckdb_tables()").fetchall()
        )

    def columns(self, schema: str) -> dict[str, Columns]:
        return dict(self._columns[schema])

    def is_table(self, schema: str, name: str) -> bool:
        return (schema, name) in self._tables

    def outline(self, schema: str, name: str) -> Outline:
        ((rows,),) = self.db.execute(f"select count(*) from {_sql(schema, name)}").fetchall()
        return Outline(self._columns[schema][name], rows)

    def newest_rows(
        self, schema: str, name: str, count: int, of_objects: bool
    ) -> list[dict[str, Any]]:
        """By when their objects came, or else by the table's times. Then the rows added last."""
        columns, rows = self._columns[schema][name], f"{_sql(schema, name)} as shown"
        times = [f"shown.{identifier(c)}" for c in columns if columns[c].startswith("TIMESTAMP")]
        if of_objects:
            rows += " left join main.objects as o on (shown.site, shown.url) = (o.site, o.url)"
            times = ["o.first_seen_at", "o.last_seen_at"]
        order = ", ".join(f"{key} desc" for key in (*times, "shown.rowid"))
        found = self.db.execute(f"select shown.* from {rows} order by {order} limit {count}")
        return [dict(zip(columns, row, strict=True)) for row in found.fetchall()]


def _sql(schema: str, name: str) -> str:
    return f"{identifier(schema)}.{identifier(name)}"
