"""Making a site's latest output current.

dbt's data tests are run on the output first, so that one site's bad output is stopped before it
can fail the build for all.
"""

import duckdb

from warehouse.store.history import extend_logs
from warehouse.store.pointer import Outcome, WrapperChange
from warehouse.store.sites import SiteStore
from warehouse.tables.columns import stored_tables
from warehouse.tables.rules import data_tests

EXAMPLES = 5
# Starts the message of a harvest whose output broke a rule.
INCONSISTENT = "the result was not published, because"


def find_violations(store: SiteStore) -> dict[str, list[str]]:
    """Each rule that the latest output breaks, with a few of the offending ids."""
    outputs = stored_tables().keys() & store.pointer.latest.files.keys()
    with duckdb.connect(config={"threads": 1}) as db:
        db.execute("set enable_progress_bar = false; create schema raw")
        for name in outputs:
            stored_tables()[name].create_view(db, store.paths(name))
        return {
            test.violation: ids
            for test in data_tests()
            if test.table in outputs and (ids := _example_ids(db.execute(test.query)))
        }


def accept(
    store: SiteStore,
    outcome: Outcome,
    message: str | None,
    changes: list[WrapperChange] | None = None,
) -> None:
    """Ends the harvest with the latest output as the site's data, and logs what changed."""
    latest = store.pointer.latest
    files = latest.files | extend_logs(store)
    store.finish_harvest(outcome, message, latest.model_copy(update={"files": files}), changes)


def _example_ids(offenders: duckdb.DuckDBPyConnection) -> list[str]:
    """A row's id is its first text after `site`, such as an object's URL or a field's name."""
    columns = enumerate(offenders.description)
    place = next(i for i, (name, kind, *_) in columns if name != "site" and kind == "varchar")
    return sorted({str(row[place]) for row in offenders.fetchmany(EXAMPLES)})
