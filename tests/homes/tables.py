"""A sample home's tables, in the form in which they are stored beside it."""

import hashlib
import json

from warehouse import connect

SITE = "shop"
LONGEST_TEXT = 300


def expectations_file(sample):
    return sample.with_suffix(".json")


def read_tables(home, columns=None):
    """Each table as a row of column names and its sorted rows. By default, all columns of all."""
    with connect(home.root) as db:
        listed = db.execute("select schema || '.' || name, column_names from (show all tables)")
        every_column, tables = dict(listed.fetchall()), {}
        for table, names in (columns or every_column).items():
            rows = db.table(table).select(", ".join(f'"{name}"' for name in names)).fetchall()
            tables[table] = [names, *sorted((list(map(_plain, r)) for r in rows), key=json.dumps)]
    return tables


def _plain(value):
    if isinstance(value, float):
        return round(value, 6)
    if isinstance(value, str) and len(value) > LONGEST_TEXT:
        return hashlib.sha256(value.encode()).hexdigest()
    return value if isinstance(value, int | list | None) else str(value)
