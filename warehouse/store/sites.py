"""One site's stored files, and the pointer that says which of them count.

Files never change once written. The pointer holds two snapshots: `latest` has each stage's newest
output, and `current` is the last one that was complete and passed its checks. Only `current` is
published, and beside it `comparison`, the last experiment, which harvests leave alone. A result
that is clearly worse than `current` waits in `held_back`.
"""

from __future__ import annotations

import hashlib
import io
import re
import uuid
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from datetime import UTC, datetime
from pathlib import Path

import polars as pl
from pydantic import ValidationError

from warehouse.errors import WarehouseError
from warehouse.files import commit, partial_file, remove_partial_files, write_text
from warehouse.home import Home
from warehouse.site_names import names_like
from warehouse.store.pointer import (
    Harvest,
    HarvestKind,
    OpenCrawl,
    Outcome,
    Pointer,
    Snapshot,
    WrapperChange,
)
from warehouse.tables.columns import stored_tables

POINTER_NAME = "site.json"


def utc_now() -> datetime:
    """Stored times are in UTC with no zone, which every client reads without extras."""
    return datetime.now(UTC).replace(tzinfo=None)


class SiteStore:
    """Reads the site as it was when opened. Change it only inside `writing`."""

    def __init__(self, home: Home, site: str) -> None:
        self.home = home
        self.site = site
        # Any text can name a site, so only a harmless part of it goes into the path.
        readable = re.sub(r"[^a-z0-9]+", "-", site.lower())[:40].strip("-") or "site"
        self.folder = home.sites / f"{readable}-{hashlib.sha256(site.encode()).hexdigest()[:8]}"
        self.pointer = self._load_pointer()

    @classmethod
    def all(cls, home: Home) -> list[SiteStore]:
        pointers = sorted(home.sites.glob(f"*/{POINTER_NAME}"))
        return [cls(home, _read_pointer(path).site) for path in pointers]

    @contextmanager
    def writing(self, on_wait: Callable[[], None] = lambda: None) -> Iterator[SiteStore]:
        """Waits until no one else is writing this site."""
        with self.locked(on_wait):
            self._refuse_like_name()
            for name in ("bodies", "fetches", "harvests", "observations", "outputs"):
                (self.folder / name).mkdir(parents=True, exist_ok=True)
                remove_partial_files(self.folder / name)
            remove_partial_files(self.folder)
            yield self

    @contextmanager
    def locked(self, on_wait: Callable[[], None]) -> Iterator[None]:
        """Like `writing`, but it creates nothing."""
        with self._holding(self.folder.name, on_wait):
            self.wait_for_worker(on_wait)
            yield

    @contextmanager
    def writing_as_worker(self, on_wait: Callable[[], None]) -> Iterator[SiteStore]:
        """For a worker that writes for the process inside `writing`, and may outlive it."""
        with self._holding(f"{self.folder.name}.deputy", on_wait):
            self.pointer = self._load_pointer()
            yield self

    def wait_for_worker(self, on_wait: Callable[[], None] = lambda: None) -> None:
        """Waits until no worker is writing this site, and reloads the pointer."""
        with self.writing_as_worker(on_wait):
            pass

    def close_abandoned_harvest(self) -> None:
        if self.pointer.open_harvest and not self.pointer.is_paused:
            self.finish_harvest("failed", "stopped before it finished")

    def set_paused(self, is_paused: bool) -> None:
        if is_paused != self.pointer.is_paused:
            self._switch(is_paused=is_paused)

    def drop_paused_harvest(self) -> None:
        """Nothing of it was published, so the next harvest takes its number."""
        if (paused := self.pointer.open_harvest) and self.pointer.is_paused:
            for file in self.fetch_files(paused.harvest_id):
                file.unlink()
            self._switch(open_harvest=None, is_paused=False)

    def ongoing_harvest(self, kind: HarvestKind = "full") -> Harvest:
        """The open harvest, or a new one: stages that are run one by one share a harvest."""
        if self.pointer.open_harvest:
            return self.pointer.open_harvest
        harvest_id = self.pointer.finished_harvests + 1
        harvest = Harvest(harvest_id=harvest_id, started_at=utc_now(), kind=kind)
        self._switch(open_harvest=harvest)
        return harvest

    def set_corrected_columns(self, columns: list[str]) -> None:
        harvest = self.ongoing_harvest().model_copy(update={"corrected_columns": columns})
        self._switch(open_harvest=harvest)

    def finish_harvest(
        self,
        outcome: Outcome,
        message: str | None,
        current: Snapshot | None = None,
        changes: list[WrapperChange] | None = None,
        is_held_back: bool = False,
    ) -> None:
        """Records the outcome and makes `current` the site's data, in one atomic step."""
        still_held_back = Snapshot() if current else self.pointer.held_back
        files = current.files if current else {}
        crawl = self.pointer.open_crawl
        harvest = self.ongoing_harvest().model_copy(
            update={
                "finished_at": utc_now(),
                "outcome": outcome,
                "message": message,
                "files": files,
                "is_held_back": is_held_back,
            }
        )
        write_text(self._harvest_file(harvest.harvest_id), harvest.model_dump_json(indent=1))
        self._switch(
            revision=uuid.uuid4().hex,
            finished_harvests=harvest.harvest_id,
            open_harvest=None,
            is_paused=False,
            open_crawl=None if current and crawl and crawl.is_indexed else crawl,
            current=current or self.pointer.current,
            held_back=self.pointer.latest if is_held_back else still_held_back,
            changes=self.pointer.changes if changes is None else changes,
        )

    def harvests(self) -> list[Harvest]:
        """The finished harvests, oldest first."""
        return [self.harvest(number + 1) for number in range(self.pointer.finished_harvests)]

    def harvest(self, harvest_id: int) -> Harvest:
        return Harvest.model_validate_json(self._harvest_file(harvest_id).read_bytes())

    def fetch_files(self, harvest_id: int) -> list[Path]:
        return sorted((self.folder / "fetches").glob(f"{harvest_id:06}-*.parquet"))

    def save_frame(self, name: str, frame: pl.DataFrame, folder: str = "outputs") -> str:
        with partial_file(self.folder / folder) as partial:
            self.write_frame(partial, frame)
            return self._keep(partial, name, ".parquet")

    def write_frame(self, path: Path, frame: pl.DataFrame, group_rows: int | None = None) -> None:
        # Through memory, since polars can report a full disk as a mere "transport error".
        packed = io.BytesIO()
        frame.with_columns(site=pl.lit(self.site)).write_parquet(
            packed, compression="zstd", row_group_size=group_rows
        )
        path.write_bytes(packed.getbuffer())

    def save_json(self, name: str, text: str) -> str:
        with partial_file(self.folder / "outputs") as partial:
            partial.write_bytes(text.encode())
            return self._keep(partial, name, ".json")

    def set_latest(self, snapshot: Snapshot) -> None:
        self._switch(latest=snapshot)

    def set_comparison(self, snapshot: Snapshot) -> None:
        self._switch(revision=uuid.uuid4().hex, comparison=snapshot)

    def revise(self, **snapshots: Snapshot) -> None:
        """Has the site published again, with these snapshots in place of the pointer's."""
        self._switch(revision=uuid.uuid4().hex, **snapshots)

    def set_open_crawl(self, crawl: OpenCrawl | None) -> None:
        self._switch(open_crawl=crawl)

    def paths(self, name: str, snapshot: Snapshot | None = None) -> list[Path]:
        """The files of one output, by default of the latest snapshot."""
        files = (snapshot or self.pointer.latest).files
        if name not in files:
            raise WarehouseError(f"the output {name!r} is missing: run the stage that makes it")
        return [self.folder / file for file in files[name]]

    def scan(self, name: str, snapshot: Snapshot | None = None) -> pl.LazyFrame:
        """One output. What the extractors made has every declared column, whatever its age."""
        paths, table = self.paths(name, snapshot), stored_tables().get(name)
        if table and table.is_extracted:
            return table.concat([scan_files([path]).drop("site") for path in paths])
        return scan_files(paths).drop("site")

    def scan_or_empty(self, name: str, snapshot: Snapshot | None = None) -> pl.LazyFrame:
        """Like `scan`, for a declared table of which the snapshot may have no file."""
        if (snapshot or self.pointer.latest).files.get(name):
            return self.scan(name, snapshot)
        return stored_tables()[name].schema.to_frame().lazy()

    def scan_parts(self, name: str, files: Sequence[str]) -> pl.LazyFrame:
        """Like `scan`, for files of that output which need not make up a snapshot."""
        return self.scan(name, Snapshot(files={name: list(files)}))

    def read_json(self, name: str, snapshot: Snapshot | None = None) -> str:
        return self.paths(name, snapshot)[0].read_text(encoding="utf-8")

    def _refuse_like_name(self) -> None:
        if (self.folder / POINTER_NAME).exists():
            return
        for other in names_like(self.site, (store.site for store in self.all(self.home))):
            raise WarehouseError(
                f"{self.site!r} differs only in case from the stored site {other!r}. To go on with "
                f"that site, name it {other!r} in winnow.toml. Else choose another name, or remove "
                f"{other!r} with `winnow remove`."
            )

    @contextmanager
    def _holding(self, name: str, on_wait: Callable[[], None]) -> Iterator[None]:
        lock = self.home.lock(name)
        try:
            lock.acquire(blocking=False)
        except TimeoutError:
            on_wait()
            lock.acquire()
        try:
            yield
        finally:
            lock.release()

    def _keep(self, partial: Path, name: str, suffix: str) -> str:
        # Named by content: a name never gets new bytes, and an unchanged output takes no room.
        with partial.open("rb") as written:
            digest = hashlib.file_digest(written, "sha256").hexdigest()[:20]
        target = partial.with_name(f"{name}-{digest}{suffix}")
        if not target.exists():
            commit(partial, target)
        return target.relative_to(self.folder).as_posix()

    def _harvest_file(self, harvest_id: int) -> Path:
        return self.folder / "harvests" / f"{harvest_id:06}.json"

    def _load_pointer(self) -> Pointer:
        path = self.folder / POINTER_NAME
        return _read_pointer(path) if path.exists() else Pointer(site=self.site)

    def _switch(self, **changes: object) -> None:
        pointer = self.pointer.model_copy(update=changes)
        write_text(self.folder / POINTER_NAME, pointer.model_dump_json(indent=1))
        self.pointer = pointer


def scan_files(paths: list[Path]) -> pl.LazyFrame:
    """Exactly these Parquet files, whatever characters their paths hold."""
    return pl.scan_parquet(paths, glob=False, hive_partitioning=False)


def _read_pointer(path: Path) -> Pointer:
    try:
        return Pointer.model_validate_json(path.read_bytes())
    except ValidationError as error:
        raise WarehouseError(f"{path} is damaged: restore it, or delete its folder.") from error
