"""Dagster's SQLite event log, made smaller and quicker. A harvest writes some 400 rows to it."""

import sqlite3
import threading
import zlib
from collections.abc import Iterator
from contextlib import AbstractContextManager, closing, contextmanager, suppress
from pathlib import Path
from typing import Any

import dagster as dg
from dagster._core.instance.ref import InstanceRef
from dagster._core.storage.event_log.sqlite.sqlite_event_log import (
    INDEX_SHARD_NAME,
    SqliteEventLogStorage,
)
from sqlalchemy import Connection, NullPool, create_engine, event

BUSY_SECONDS = 60
# Each run has a file, with some fifty tables and indexes that stay empty and take a page each.
PAGE_BYTES = 512

_EVENT_START = '{"__class__": "EventLogEntry"'
# What most events have in common. Stored events are compressed against it, so it can never change.
_COMMON_TEXT = (
    b'{"__class__": "TableColumn", "constraints": {"__class__": "TableColumnConstraints", '
    b'"nullable": true, "other": [], "unique": false}, "description": null, "name": "site", '
    b'"tags": {}, "type": "string"}, {"__class__": "TableRecord", "data": '
    b'{"__class__": "AssetCheckEvaluationTargetMaterializationData", "storage_id": '
    b'{"__class__": "StepOutputData", "metadata_entries": [], "step_output_handle": '
    b'{"__class__": "StepOutputHandle", "mapping_key": null, "output_name": "type_check_data": '
    b'{"__class__": "TypeCheckData", "success": true}, "version": null}, Yielded output '
    b'of type \\"Nothing\\". (Type check passed). "check_name": "partitions_subset": null, '
    b'{"__class__": "EventLogEntry", "dagster_event": {"__class__": "DagsterEvent", '
    b'"event_specific_data": {"__class__": "StepMaterializationData", "asset_lineage": [], '
    b'"materialization": {"__class__": "AssetMaterialization", "asset_key": {"__class__": '
    b'"AssetKey", "path": ["staging"]}, "description": null, "metadata_entries": [{"__class__": '
    b'"EventMetadataEntry", "description": null, "entry_data": {"__class__": '
    b'"IntMetadataEntryData", "value": 0}, "label": "seconds"}], "partition": null, "tags": '
    b'{"dagster/code_version": "dagster/data_version": "dagster/input_data_version/site/snapshots'
    b'": "dagster/input_event_pointer/"}}}, "event_type_value": "ASSET_MATERIALIZATION_PLANNED", '
    b'"logging_tags": {"job_name": "publish", "op_name": "warehouse", "resource_fn_name": "None", '
    b'"resource_name": "None", "run_id": "step_key": "warehouse"}, "message": "Materialized value '
    b'"pid": null, "pipeline_name": "publish", "solid_handle": {"__class__": "SolidHandle", '
    b'"name": "warehouse", "parent": null}, "step_handle": {"__class__": "StepHandle", "key": '
    b'"step_kind_value": "COMPUTE"}, "error_info": null, "level": 10, "message": "", '
    b'"pipeline_name": "publish", "run_id": "step_key": "warehouse", "timestamp": "user_message": '
)


class CompactInstance(dg.DagsterInstance):
    """Each home's `dagster.yaml` names this class, so that the UI and the daemon use it too."""

    config_schema = staticmethod(dict[str, Any])
    config_defaults = staticmethod(InstanceRef.config_defaults)

    def __init__(self, event_storage: Any, **parts: Any) -> None:
        if isinstance(event_storage, SqliteEventLogStorage):
            event_storage = _CompactEventLog(Path(event_storage.path_for_shard("any")).parent)
        super().__init__(event_storage=event_storage, **parts)


class _CompactEventLog(SqliteEventLogStorage):
    """One engine serves all files. Dagster makes one per statement, and compiles each anew."""

    def __init__(self, folder: Path) -> None:
        self._turn = threading.Lock()
        self._shard = INDEX_SHARD_NAME
        self._prepared: set[str] = set()
        self._engine = create_engine("sqlite://", creator=self._open_file, poolclass=NullPool)
        event.listen(self._engine, "before_cursor_execute", _pack_parameters, retval=True)
        super().__init__(str(folder))

    def index_connection(self) -> AbstractContextManager[Connection]:
        return self.run_connection(INDEX_SHARD_NAME)

    @contextmanager
    def run_connection(self, run_id: str | None = None) -> Iterator[Connection]:
        with self._turn:
            self._shard = str(run_id)
            if self._shard not in self._prepared:
                self._prepare_file()
            with self._engine.begin() as connection:
                yield connection

    def _prepare_file(self) -> None:
        # If another process holds the file, that one has made it already.
        with closing(self._open_file()) as new, suppress(sqlite3.OperationalError):
            new.executescript(f"pragma page_size = {PAGE_BYTES}; pragma journal_mode = wal")
        with super().run_connection(self._shard):  # makes its tables
            self._prepared.add(self._shard)

    def _open_file(self) -> sqlite3.Connection:
        connection = sqlite3.connect(self.path_for_shard(self._shard), timeout=BUSY_SECONDS)
        connection.row_factory = lambda _cursor, row: tuple(map(_unpack, row))
        return connection


def _pack_parameters(
    _connection: object, _cursor: object, statement: str, values: Any, _context: object, many: bool
) -> tuple[str, Any]:
    if many and isinstance(values, list):
        return statement, [tuple(map(_pack, row)) for row in values]
    return statement, tuple(map(_pack, values))


def _pack(value: object) -> object:
    if not (isinstance(value, str) and value.startswith(_EVENT_START)):
        return value
    packer = zlib.compressobj(zdict=_COMMON_TEXT)
    return packer.compress(value.encode()) + packer.flush()


def _unpack(value: object) -> object:
    """Dagster stores no bytes of its own here."""
    if not isinstance(value, bytes):
        return value
    return zlib.decompressobj(zdict=_COMMON_TEXT).decompress(value).decode()
