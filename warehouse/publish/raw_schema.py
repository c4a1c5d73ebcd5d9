"""dbt's sources: the `raw` schema, which shows the stored files of the sites that changed.

Site names and paths reach dbt as rows of these tables, never through its templating.
"""

import hashlib
from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from contextlib import suppress
from datetime import datetime
from pathlib import Path
from typing import NamedTuple

from duckdb import DuckDBPyConnection

from warehouse.connecting import HOME_SQL_VARIABLE
from warehouse.errors import WarehouseError
from warehouse.home import Home
from warehouse.quoting import identifier, literal
from warehouse.releases import Datasets, Inputs
from warehouse.site_names import spare_table_name, table_key
from warehouse.store import matches
from warehouse.store.alerts import alert_rows
from warehouse.store.audits import verdict_rows
from warehouse.store.sites import SiteStore
from warehouse.tables.columns import StoredTable, stored_tables

Row = Mapping[str, object]
# These show every site, and not only the changed ones.
_OF_ALL_SITES = ("gold_verdicts", "alerts", "body_files", matches.TABLE)


class Question(NamedTuple):
    """A row of `asked_fields`."""

    site: str
    dataset: str
    position: int
    field: str
    type: str


def questions(datasets: Datasets) -> set[Question]:
    return {
        Question(site, name, position, field, kind)
        for name, dataset in datasets.items()
        for site in dataset["sites"]
        for position, (field, kind) in enumerate(dataset["fields"].items(), 1)
    }


def create_raw_schema(
    db: DuckDBPyConnection,
    home: Home,
    stores: Sequence[SiteStore],
    changed: set[str],
    datasets: Datasets,
    before: Inputs | None = None,
) -> Inputs:
    """Gives what the sources hold now for every site, if they held `before` at the last build.

    `changed` also names sites that are no longer among `stores`, whose rows must go.
    """
    db.execute("create schema raw")
    fresh = [store for store in stores if store.site in changed]
    # These tables are not stored as Parquet.
    rows: dict[str, Sequence[Row]] = {
        "changed_sites": list(_changed_sites(changed, fresh)),
        "harvests": [{"site": s.site, **dict(harvest)} for s in fresh for harvest in s.harvests()],
        "wrapper_changes": [row for store in fresh for row in _wrapper_changes(store)],
        "asked_fields": [q._asdict() for q in sorted(questions(datasets)) if q.site in changed],
        "gold_verdicts": verdict_rows(home),
        "alerts": alert_rows(home),
        "body_files": [row for store in stores for row in _body_files(store)],
    }
    inputs: Inputs = {}
    for name, table in stored_tables().items():
        if name in rows:
            shown = _create_table(db, table, rows[name])
        elif name == matches.TABLE:
            shown = _create_matches_view(db, table, home)
        else:
            shown = _create_view(db, table, fresh)
        earlier = {} if name in _OF_ALL_SITES else (before or {}).get(name, {})
        inputs[name] = {site: earlier[site] for site in earlier if site not in changed} | shown
    for removed in changed - {store.site for store in stores}:
        del inputs["changed_sites"][removed]
    # `connect` sets the variable, so the pages of a moved home can be read at once.
    root = f"coalesce(getvariable('{HOME_SQL_VARIABLE}'), {literal(home.root)})"
    # DuckDB reads each path as a pattern, which could also match the files of another home.
    pattern = rf"regexp_replace({root}, '[*?\[]', '[\0]', 'g')"
    db.execute(f"create or replace macro home_file(path) as {pattern} || '/' || path")
    return inputs


def _changed_sites(changed: set[str], stores: Sequence[SiteStore]) -> Iterator[Row]:
    """Of sites that would share a wide table, the one that was harvested last gets its name."""
    with_data = {store.site: store for store in stores if store.pointer.current.files}
    rivals = defaultdict(list)
    for store in with_data.values():
        rivals[table_key(store.site)].append(store)
    for site in sorted(changed):
        last = max(rivals[table_key(site)], key=_last_started, default=None)
        spare = spare_table_name(site)
        yield {
            "site": site,
            "has_data": site in with_data,
            "table_name": site if last and last.site == site else spare,
            "spare_name": spare,
        }


def _last_started(store: SiteStore) -> datetime:
    return store.harvest(store.pointer.finished_harvests).started_at


def _wrapper_changes(store: SiteStore) -> Iterator[Row]:
    for change in store.pointer.changes:
        paths = {
            key: _from_home(store, getattr(change, key)) for key in ("old_wrapper", "new_wrapper")
        }
        yield {"site": store.site, **dict(change), **paths}


def _body_files(store: SiteStore) -> Iterator[Row]:
    for file in store.pointer.current.files.get("bodies", ()):
        yield {"site": store.site, "path": _from_home(store, file)}


def _from_home(store: SiteStore, file: str) -> str:
    return (store.folder / file).relative_to(store.home.root).as_posix()


def _files(store: SiteStore, table: StoredTable) -> list[Path]:
    if table.name == "field_changes":
        return [store.folder / change.field_changes for change in store.pointer.changes]
    if table.name == "fetches":
        finished = range(1, store.pointer.finished_harvests + 1)
        return [path for harvest_id in finished for path in store.fetch_files(harvest_id)]
    snapshot = store.pointer.comparison if table.source == "comparison" else store.pointer.current
    return store.paths(table.name, snapshot) if table.name in snapshot.files else []


def _create_view(
    db: DuckDBPyConnection, table: StoredTable, stores: Sequence[SiteStore]
) -> dict[str, str]:
    """Gives a digest for each site that has rows. Stored files never change, so none is hashed."""
    files = {store.site: _files(store, table) for store in stores}
    table.create_view(db, [path for paths in files.values() for path in paths])
    if not any(files.values()):
        return {}
    with_rows = set(db.execute(f"select distinct site from raw.{table.name}").fetchall())
    return {s: _digest(list(map(_identity, files[s]))) for s in files if (s,) in with_rows}


def _create_matches_view(db: DuckDBPyConnection, table: StoredTable, home: Home) -> dict[str, str]:
    """A damaged file must not stop the rest. Each run reports it when it matches the offers."""
    origin = None
    with suppress(WarehouseError):
        origin = matches.read_origin(home)
    table.create_view(db, [matches.matches_file(home)] if origin else [])
    sites = db.execute(f"select distinct site from raw.{table.name}").fetchall() if origin else []
    return {site: origin.inputs for (site,) in sites if origin}


def _identity(path: Path) -> tuple[str, int]:
    # Fetches are named by their harvest's number, which a site that is made anew has again.
    return path.name, path.stat().st_mtime_ns if path.parent.name == "fetches" else 0


def _create_table(
    db: DuckDBPyConnection, table: StoredTable, rows: Sequence[Row]
) -> dict[str, str]:
    """Gives a digest for each site that has rows."""
    types = {"site": "text", **table.columns}
    columns = ", ".join(f"{identifier(name)} {kind}" for name, kind in types.items())
    db.execute(f"create table raw.{table.name} ({columns})")
    if rows:
        values = [[row[name] for row in rows] for name in types]
        unnested = ", ".join(["unnest(?)"] * len(values))
        db.execute(f"insert into raw.{table.name} select {unnested}", values)
    by_site = defaultdict(list)
    for row in rows:
        by_site[str(row["site"])].append([row[name] for name in types])
    return {site: _digest(own) for site, own in by_site.items()}


def _digest(content: object) -> str:
    return hashlib.sha256(repr(content).encode()).hexdigest()[:16]
