"""Deleting Dagster's old runs, with their event logs."""

import shutil
import sqlite3
from contextlib import closing, suppress
from datetime import UTC, datetime
from pathlib import Path

import dagster as dg

from orchestration.defs.partitions import PARTITION_TAG, PARTITIONS_NAME
from orchestration.runner.instance import event_index, instance_folder, open_instance
from warehouse.cleanup.disk_use import total_size
from warehouse.home import Home

EMPTY_LOG_BYTES = 4096


def prune_runs(home: Home, before: datetime, dry_run: bool) -> tuple[int, int]:
    """How many runs, and how many bytes. A dry run cannot tell the bytes in the shared indexes."""
    folder = instance_folder(home)
    if not folder.exists():
        return 0, 0
    logs = event_index(home).parent
    indexes = [event_index(home), logs.with_name("runs.db")]
    with open_instance(home, []) as instance:
        # Listed first, since a run is recorded before its log has any table.
        logged = {path.stem for path in logs.glob("*-*.db") if total_size(path) > EMPTY_LOG_BYTES}
        records = list(instance.get_run_records())
        old = _old_runs(records, before, set(instance.get_dynamic_partitions(PARTITIONS_NAME)))
        # The UI deletes a run but leaves its file, and so would a kill here.
        gone = [*old, *(logged - {record.dagster_run.run_id for record in records})]
        files = [file for run_id in gone for file in _files(folder, logs, run_id)]
        freed, index_size = total_size(*files), total_size(*indexes)
        if dry_run or not gone:
            return len(old), freed
        for run_id in old:
            instance.run_storage.delete_run(run_id)
    _forget_events(indexes[0], gone)
    for file in files:
        shutil.rmtree(file) if file.is_dir() else file.unlink(missing_ok=True)
    for index in indexes:
        _shrink(index)
    return len(old), freed + max(0, index_size - total_size(*indexes))


def _old_runs(records: list[dg.RunRecord], before: datetime, sites: set[str]) -> list[str]:
    """Each job keeps its last run of each outcome for each site, so the UI still shows a state."""
    old, seen = [], set()
    for record in records:  # newest first
        run, site = record.dagster_run, record.dagster_run.tags.get(PARTITION_TAG)
        kind = (run.job_name, site, run.status)
        is_last = kind not in seen and (site is None or site in sites)
        seen.add(kind)
        if run.is_finished and not is_last and record.update_timestamp < before.replace(tzinfo=UTC):
            old.append(run.run_id)
    return old


def _files(folder: Path, logs: Path, run_id: str) -> list[Path]:
    # The log itself goes last, since it is what marks the job as unfinished.
    names = (f"{run_id}.db{suffix}" for suffix in ("-wal", "-shm", ""))
    return [folder / "storage" / run_id, *(logs / name for name in names)]


def _forget_events(index: Path, run_ids: list[str]) -> None:
    """Dagster's `delete_run` searches the whole index for each run, and leaves its checks there."""
    with closing(sqlite3.connect(index, timeout=60)) as db, db:
        db.execute("create temp table gone (run_id text primary key)")
        db.executemany("insert into gone values (?)", [(run_id,) for run_id in run_ids])
        db.commit()
        events = "from event_logs where run_id in gone"
        db.execute(f"delete from asset_event_tags where event_id in (select id {events})")
        db.execute(f"delete {events}")
        db.execute("delete from asset_check_executions where run_id in gone")


def _shrink(database: Path) -> None:
    # If the daemon keeps it busy, later runs fill the free room instead.
    with closing(sqlite3.connect(database)) as db, suppress(sqlite3.OperationalError):
        db.execute("vacuum")
        db.execute("pragma wal_checkpoint(truncate)")
