"""The columns of a site's wide table, and how full they are today."""

from dataclasses import dataclass

from duckdb import DuckDBPyConnection

from extractors.wrappers.fields import column_name
from extractors.wrappers.wrapper import Field
from orchestration.report.rows import fetch_rows
from warehouse.quoting import identifier
from warehouse.site_names import wide_table


@dataclass(frozen=True)
class Column:
    """The coverage of `learned` is that of the pages which the wrapper was learned from."""

    learned: Field
    is_core: bool
    coverage: float

    @property
    def name(self) -> str:
        return self.learned.field

    @property
    def has_other_label(self) -> bool:
        return column_name(self.learned.label) != self.name


def read_columns(db: DuckDBPyConnection, site: str) -> list[Column]:
    rows = fetch_rows(
        db,
        """select field, label, label_source, type, unit, coverage, confidence, is_core
        from fields where site = ? order by position""",
        site,
    )
    if not rows:
        return []
    shares = (f"count({identifier(row['field'])}) / greatest(count(*), 1)" for row in rows)
    (today,) = db.execute(f"select {', '.join(shares)} from {wide_table(db, site)}").fetchall()
    return [
        Column(is_core=row.pop("is_core"), learned=Field(**row), coverage=coverage)
        for row, coverage in zip(rows, today, strict=True)
    ]
