"""The home's Dagster instance, which holds the history of runs."""

import re
import shutil
import sqlite3
from collections.abc import Iterable, Iterator
from contextlib import ExitStack, closing, contextmanager, suppress
from functools import cache
from pathlib import Path

import dagster as dg

from orchestration.defs.partitions import PARTITIONS_NAME
from orchestration.defs.run_history import fail_killed_runs
from orchestration.runner.migration import migrate_instance
from warehouse.files import PARTIAL_PREFIX, write_text
from warehouse.home import Home, stand_in

NEW_CONFIG = """\
telemetry:
  enabled: false
nux:
  enabled: false
concurrency:
  runs:
    # Each harvest already uses every core.
    max_concurrent_runs: 4
    tag_concurrency_limits:
      # A site's second run waits in the queue, where it takes no other site's place.
      - { key: dagster/partition, value: { applyLimitPerUniqueValue: true }, limit: 1 }
retention:
  sensor: { purge_after_days: 2 }
"""
# Dagster finds its dagster.yaml by a glob pattern, and its databases by URLs.
_MISREAD_IN_PATH = re.compile(r"[*?\[%]")


def instance_folder(home: Home) -> Path:
    return home.root / "dagster"


def event_index(home: Home) -> Path:
    """The database of all runs' asset events. Each run's own log lies beside it."""
    return instance_folder(home) / "history" / "runs" / "index.db"


@contextmanager
def keeping_logs_open(home: Home, run_id: str) -> Iterator[None]:
    """Dagster connects anew for each event, and SQLite syncs all when its last user leaves."""
    index = event_index(home)
    # The user's dagster.yaml may put them elsewhere.
    logs = [index, index.with_stem(run_id)] if index.exists() else []
    with ExitStack() as held:
        with suppress(sqlite3.Error):
            for log in logs:
                db = held.enter_context(closing(sqlite3.connect(log)))
                db.executescript("pragma journal_mode = wal; pragma schema_version")
        yield


def path_for_dagster(folder: Path) -> Path:
    """The folder, or a link to it if Dagster would misread its path."""
    if not _MISREAD_IN_PATH.search(str(folder)):
        return folder
    if not (link := stand_in(folder)).is_symlink():
        link.symlink_to(folder)
    return link


def open_instance(home: Home, sites: Iterable[str]) -> dg.DagsterInstance:
    """Creates or migrates it, adds a partition for each of `sites`, and fails killed runs."""
    folder = instance_folder(home)
    # Two processes that make its databases at once would trip over each other.
    with home.lock("dagster"):
        if not folder.exists():
            _create(folder)
        migrate_instance(folder)
        instance = _load(folder)
        instance.add_dynamic_partitions(PARTITIONS_NAME, list(sites))
        fail_killed_runs(instance)
    return instance


def _create(folder: Path) -> None:
    """Builds it under another name, since Dagster never repairs a database that is half made."""
    partial = folder.with_name(f"{PARTIAL_PREFIX}{folder.name}")
    shutil.rmtree(partial, ignore_errors=True)
    partial.mkdir()
    with _load(partial) as instance:
        # Each database is made when it is first used.
        _ = instance.run_storage, instance.event_log_storage, instance.schedule_storage
    partial.rename(folder)


def _load(folder: Path) -> dg.DagsterInstance:
    if not (folder / "dagster.yaml").exists():
        write_text(folder / "dagster.yaml", NEW_CONFIG)
    path = str(path_for_dagster(folder))
    # Despite its name, this gives a lasting instance when it is given a folder.
    return dg.DagsterInstance.local_temp(path, {"compute_logs": _no_capture()})


@cache
def _no_capture() -> dict[str, str]:
    """Capturing a step's output would take the terminal away from the progress bars.

    Dagster does not export the log manager that captures nothing, but an ephemeral instance has it.
    """
    with dg.DagsterInstance.ephemeral() as instance:
        manager = type(instance.compute_log_manager)
    return {"module": manager.__module__, "class": manager.__name__}
