"""Publishing: dbt updates a private copy of the last release, which then replaces it."""

import shutil
import uuid
from collections.abc import Set
from dataclasses import dataclass, field
from pathlib import Path

import duckdb

from warehouse import spares
from warehouse.errors import WarehouseError
from warehouse.home import DATABASE_NAME, Home
from warehouse.publish.dbt_runner import (
    NodeResult,
    build_folder,
    manifest_file,
    project_fingerprint,
    run_dbt,
)
from warehouse.publish.lineage import Lineage
from warehouse.publish.own_models.building import (
    OwnBuild,
    are_only_datasets,
    build_own_models,
    drop_relations,
    rebuild_own_models,
    stale_datasets,
)
from warehouse.publish.parse_cache import empty_tables, keep_empty_tables
from warehouse.publish.raw_schema import create_raw_schema, questions
from warehouse.releases import Datasets, Inputs, Release, remove_other_releases
from warehouse.site_names import table_key
from warehouse.store.sites import SiteStore
from warehouse.tables.outlines import Catalogue, Outline

# The oldest DuckDB client that can open the published file.
STORAGE_VERSION = "v1.2.0"
# With DuckDB's usual 256 kB, most of a small home's file would be padding.
BLOCK_BYTES = 2**14
# What does not fit goes to temporary files in the build folder. Each thread needs its share.
MEMORY_LIMIT = "600MB"
MAX_THREADS = 4
# In place of a revision or a digest. It equals no real one, so the next publish builds that again.
PARTLY_PUBLISHED = "partial"


@dataclass(frozen=True)
class Selection:
    """`nodes` names Winnow's dbt models and tests, and `own_files` the user's model files."""

    nodes: frozenset[str] = frozenset()
    own_files: frozenset[str] = frozenset()


@dataclass(frozen=True)
class Publication:
    """`sites` are those whose rows were replaced. With any failure, nothing was published.

    `results` are of the models and tests that ran, and `created` names the tables that are new,
    with rows or without. What goes wrong with the user's own models is no failure: it is in `own`.
    `staged` outlines the staging views that ran, which are not published.
    """

    sites: list[str]
    results: list[NodeResult]
    own: OwnBuild = field(default_factory=OwnBuild)
    created: Set[str] = frozenset()
    staged: dict[str, Outline] = field(default_factory=dict)

    @property
    def failures(self) -> list[NodeResult]:
        return [result for result in self.results if result.failed]


def publish(
    home: Home, selection: Selection | None = None, datasets: Datasets | None = None
) -> Publication:
    """Brings the warehouse up to date with every site's current data.

    With a `selection`, the other tables stay as the last release has them. If there is no such
    release to start from, everything is built, since readers count on every table.
    Without `datasets`, they are those of the last release.
    """
    with home.lock("publish"):
        stores = SiteStore.all(home)
        revisions = {s.site: s.pointer.revision for s in stores if s.pointer.revision}
        datasets = last_datasets(home) if datasets is None else datasets
        folder = build_folder(home)
        shutil.rmtree(folder, ignore_errors=True)
        remove_other_releases(home)  # what a kill left may hold the room that this build needs
        folder.mkdir(parents=True)
        try:
            last = _start_from_last_release(home, folder / DATABASE_NAME)
            size_before = (folder / DATABASE_NAME).stat().st_size
            selection = selection if last else None
            changed = _changed_sites(last, revisions, datasets)
            publication, inputs = _build(home, stores, changed, datasets, last, selection)
            if selection and last:
                revisions |= dict.fromkeys(changed, PARTLY_PUBLISHED)
                inputs = _partly_built(last.inputs, inputs)
            if not publication.failures:
                own, name, project = publication.own, uuid.uuid4().hex, project_fingerprint()
                release = Release(
                    name, project, revisions, own.problems, own.relations, datasets, inputs
                )
                release.install(home, folder / DATABASE_NAME)
                if release.database(home).stat().st_size - size_before >= spares.LARGE_BYTES:
                    spares.renew_spares(home, release.database(home))
            return publication
        finally:
            shutil.rmtree(folder, ignore_errors=True)


def publish_or_raise(
    home: Home, selection: Selection | None = None, datasets: Datasets | None = None
) -> None:
    for failure in publish(home, selection, datasets).failures[:1]:
        raise WarehouseError(f"Could not publish: {failure.unique_id}: {failure.message}")


def last_datasets(home: Home) -> Datasets:
    release = Release.current(home)
    return release.datasets if release else {}


def _changed_sites(last: Release | None, revisions: dict[str, str], datasets: Datasets) -> set[str]:
    """Those that have other data than in the `last` release, or are asked for other fields."""
    built, answered = (last.revisions, last.datasets) if last else ({}, {})
    changed = {site for site, _ in built.items() ^ revisions.items()}
    changed |= {question.site for question in questions(answered) ^ questions(datasets)}
    # Sites that would share a wide table are built together.
    keys = set(map(table_key, changed))
    return changed | {site for site in built | revisions if table_key(site) in keys}


def _partly_built(before: Inputs, after: Inputs) -> Inputs:
    """Some tables may now follow `before`, and others `after`."""
    return {
        name: digests
        | {site: PARTLY_PUBLISHED for site, _ in digests.items() ^ before.get(name, {}).items()}
        for name, digests in after.items()
    }


def _start_from_last_release(home: Home, database: Path) -> Release | None:
    """Returns the release that `database` then holds: none, if all must be built anew."""
    last = Release.current(home)
    if last and last.project == project_fingerprint() and last.database(home).exists():
        spares.copy_database(home, last.database(home), database)
        return last
    duckdb.connect(
        database,
        config={
            "storage_compatibility_version": STORAGE_VERSION,
            "default_block_size": BLOCK_BYTES,
        },
    ).close()
    return None


def _build(
    home: Home,
    stores: list[SiteStore],
    changed: set[str],
    datasets: Datasets,
    last: Release | None,
    selection: Selection | None,
) -> tuple[Publication, Inputs]:
    earlier = OwnBuild([], last.own_problems, last.own_relations) if last else OwnBuild()
    before, lineage = last.inputs if last else {}, Lineage.read(manifest_file(home))
    # dbt's connections join this one's database, so the file is opened only once.
    with duckdb.connect(build_folder(home) / DATABASE_NAME) as db:
        db.execute("set autoinstall_known_extensions = false; set enable_progress_bar = false")
        keeps_datasets = last and _has_only_these_datasets(home, last, datasets)
        if not selection and not keeps_datasets:
            drop_relations(db, earlier.relations)
        db.begin()
        # With these, a model that has no rows to give need not run even once.
        blank = "" if last else empty_tables(project_fingerprint())
        db.execute(blank)
        inputs = create_raw_schema(db, home, stores, changed, datasets, before)
        db.commit()
        if selection:
            names = lineage.chosen(selection.nodes)
        else:
            names = lineage.stale(before, inputs, _relations(db))
        results = _run_with_memory_limit(db, home, names) if names else []
        if any(result.failed for result in results):
            return Publication(sorted(changed), results), inputs
        staged = _outline_staging(db)
        # These show only the changed sites, which would mislead a reader.
        db.execute("drop schema if exists staging cascade; drop schema raw cascade")
        created = set() if last else _relations(db)
        if not last and not blank:
            keep_empty_tables(project_fingerprint(), _table_definitions(db))
        if selection:
            own = rebuild_own_models(db, home, datasets, selection.own_files, earlier)
        elif keeps_datasets:
            files = stale_datasets(home, datasets, names, changed)
            own = rebuild_own_models(db, home, datasets, files, earlier)
        else:
            own = build_own_models(db, home, datasets)
        db.execute("checkpoint")
    return Publication(sorted(changed), results, own, created, staged), inputs


def _has_only_these_datasets(home: Home, last: Release, datasets: Datasets) -> bool:
    """All up to date in `last`. The user's own models may read anything, so they always run."""
    return (
        last.datasets == datasets
        and not last.own_problems
        and PARTLY_PUBLISHED not in last.revisions.values()
        and are_only_datasets(home, datasets, last.own_relations)
    )


def _outline_staging(db: duckdb.DuckDBPyConnection) -> dict[str, Outline]:
    catalogue = Catalogue(db)
    return {name: catalogue.outline("staging", name) for name in catalogue.columns("staging")}


def _relations(db: duckdb.DuckDBPyConnection) -> set[str]:
    return {name for (name,) in db.execute("show tables").fetchall()}


def _table_definitions(db: duckdb.DuckDBPyConnection) -> str:
    tables = db.execute("select sql from duckdb_tables() where schema_name = 'main'").fetchall()
    return "\n".join(sql for (sql,) in tables)


def _run_with_memory_limit(
    db: duckdb.DuckDBPyConnection, home: Home, names: Set[str]
) -> list[NodeResult]:
    """DuckDB cannot spill everything, so a build that needs more runs again with no limit."""
    command = ["build", "--select", *sorted(names), "--indirect-selection", "empty"]
    db.execute(f"set threads = least(current_setting('threads'), {MAX_THREADS})")
    db.execute(f"set memory_limit = '{MEMORY_LIMIT}'")
    results = run_dbt(home, *command)
    db.execute("reset memory_limit; reset threads")
    if any(result.failed and "Out of Memory" in str(result.message) for result in results):
        return run_dbt(home, *command)
    return results
