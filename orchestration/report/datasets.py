"""Each dataset: how its sites fill its fields, and some of its rows."""

from collections.abc import Sequence
from dataclasses import dataclass

from duckdb import DuckDBPyConnection

from orchestration.report.rows import Row, fetch_rows
from warehouse.connecting import has_table
from warehouse.quoting import identifier

SAMPLE_ROWS = 6


@dataclass(frozen=True)
class DatasetReport:
    """`sizes` are the rows of each site in the report, and `choices` those of `dataset_fields`."""

    name: str
    table: str
    sizes: dict[str, int]
    choices: list[Row]
    sample: list[Row]


def read_datasets(db: DuckDBPyConnection, sites: Sequence[str]) -> list[DatasetReport]:
    if not has_table(db, "dataset_fields"):
        return []
    datasets = fetch_rows(
        db,
        """select dataset, list(choice order by position, site) as choices
        from dataset_fields as choice
        semi join duckdb_tables() on schema_name = 'datasets' and table_name = dataset
        where list_contains(?, site) group by dataset order by dataset""",
        sites,
    )
    return [_read_dataset(db, row["dataset"], row["choices"]) for row in datasets]


def _read_dataset(db: DuckDBPyConnection, name: str, choices: list[Row]) -> DatasetReport:
    table = f"datasets.{identifier(name)}"
    sizes = dict.fromkeys((choice["site"] for choice in choices), 0)
    rows = f"from {table} where list_contains(?, site)"
    sizes |= db.execute(f"select site, count(*) {rows} group by site", [list(sizes)]).fetchall()
    sample = fetch_rows(
        db,
        f"""select * exclude (object_id) from (
            {rows} order by row_number() over (partition by site order by md5(url)), site limit ?
        ) order by site, url""",
        list(sizes),
        max(SAMPLE_ROWS, len(sizes)),
    )
    return DatasetReport(name, table, sizes, choices, sample)
