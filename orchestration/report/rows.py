"""Query results as the templates want them."""

from typing import Any

from duckdb import DuckDBPyConnection

Row = dict[str, Any]


def fetch_rows(db: DuckDBPyConnection, query: str, *parameters: object) -> list[Row]:
    result = db.execute(query, parameters)
    names = [column[0] for column in result.description]
    return [dict(zip(names, row, strict=True)) for row in result.fetchall()]
