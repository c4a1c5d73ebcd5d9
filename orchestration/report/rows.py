"""Query results as the templates want them."""

from dataclasses import dataclass
from typing import Any

from duckdb import DuckDBPyConnection

Row = dict[str, Any]

# Of one table, so that a browser can still open the report on a huge site.
MAX_ROWS = 5_000


@dataclass(frozen=True)
class Listing:
    """The first `rows` of the `total` that `query` gives."""

    rows: list[Row]
    total: int
    query: str


def fetch_rows(db: DuckDBPyConnection, query: str, *parameters: object) -> list[Row]:
    result = db.execute(query, parameters)
    names = [column[0] for column in result.description]
    return [dict(zip(names, row, strict=True)) for row in result.fetchall()]


def fetch_listing(db: DuckDBPyConnection, query: str) -> Listing:
    """`query` takes no parameters, since the reader may be told to run it."""
    rows = fetch_rows(db, f"{query} limit {MAX_ROWS}")
    return Listing(rows, count_rows(db, query) if len(rows) == MAX_ROWS else len(rows), query)


def count_rows(db: DuckDBPyConnection, query: str) -> int:
    ((count,),) = db.execute(f"select count(*) from ({query})").fetchall()
    return int(count)
