"""Storing what was extracted, beside what is kept from the current snapshot."""

from __future__ import annotations

import polars as pl

from extractors import frames
from extractors.pipeline import Extraction
from extractors.wrappers.compiled.rules import Readings
from orchestration.harvest.identity.objects import settle_ids
from orchestration.harvest.identity.sightings import MARKS, current_objects, with_marks
from orchestration.harvest.identity.variants import settle_variant_ids
from orchestration.harvest.stored.records import PLACE, repeated_places, unseen_records
from warehouse.store.history import UNSEEN
from warehouse.store.pointer import Snapshot
from warehouse.store.sites import SiteStore
from warehouse.tables.columns import stored_tables

# The outputs that have several rows for an object.
DETAILS = ("pairs", "variants", "images", "answers")
# They are written in parts of about this many rows, so that memory does not grow with the site.
ROWS_PER_FILE = 50_000
# The output that lists each object's further pages, if several show it under the same URL.
REPEATS = "repeats"
READINGS = "readings"

_REMARKS = stored_tables()["remarks"].schema


def count_readings(store: SiteStore, snapshot: Snapshot | None = None) -> Readings:
    """Nothing for a result that was stored before wrappers were compiled."""
    if READINGS not in (snapshot or store.pointer.latest).files:
        return Readings()
    return Readings(*store.scan(READINGS, snapshot).select(Readings._fields).sum().collect().row(0))


class ExtractionWriter:
    """Starts with the current results of the pages in `kept`."""

    def __init__(self, store: SiteStore, kept: pl.Series) -> None:
        self._store = store
        self._objects, self._remarks = current_objects(store).clear().collect(), _REMARKS.to_frame()
        self._details = {name: _DetailWriter(store, name) for name in DETAILS}
        self._readings = frames.READINGS.to_frame()
        if len(kept):
            self._keep(kept)

    def add(self, batch: Extraction) -> None:
        objects = with_marks(batch.objects.lazy(), batch.marks.lazy()).collect()
        self._objects.vstack(objects, in_place=True)
        if batch.late_values.height:
            late_values = batch.late_values.group_by("url").agg(pl.all().drop_nulls().first())
            self._objects = self._objects.update(late_values, on="url")
        for name, writer in self._details.items():
            writer.add(getattr(batch, name))
        remarks = [(*failure, True) for failure in self._failures(batch).items()]
        remarks += [(*refusal, False) for refusal in batch.refusals]
        self._remarks.vstack(pl.DataFrame(remarks, _REMARKS, orient="row"), in_place=True)
        readings = pl.DataFrame(batch.readings, frames.READINGS, orient="row")
        self._readings.vstack(readings, in_place=True)

    def _failures(self, batch: Extraction) -> dict[str, str]:
        """With the flaws of pages that got their template unparsed."""
        failures = dict(batch.flaws)
        if failures:
            known = self._store.scan("page_templates").drop_nulls("flaw").collect()
            failures = {url: failures[url] for url in failures.keys() - set(known["url"])}
        return failures | dict(batch.failures)

    def finish(self) -> dict[str, list[str]]:
        """The files of each output."""
        store, outputs = self._store, {}
        if (repeats := repeated_places(store, self._objects)).height:
            self._drop(repeats)
            outputs[REPEATS] = [store.save_frame(REPEATS, repeats)]
        objects = settle_ids(store, self._objects.sort("url"))
        if (unseen := unseen_records(store, objects, self._remarks)).height:
            objects = pl.concat([objects, unseen]).sort("url")
            is_unseen = pl.col("url").is_in(unseen["url"].implode())
            for name, writer in self._details.items():
                writer.add_stored(store.pointer.current.files.get(name, []), is_unseen)
            outputs[UNSEEN] = [store.save_frame(UNSEEN, unseen.select(PLACE))]
        outputs |= {name: writer.finish() for name, writer in self._details.items()}
        outputs |= settle_variant_ids(store, outputs["variants"], objects)
        objects = objects.rechunk()
        return outputs | {
            "objects": [store.save_frame("objects", objects.select(frames.OBJECTS.names()))],
            MARKS: [store.save_frame(MARKS, objects.select(frames.MARKS.names()))],
            READINGS: [store.save_frame(READINGS, self._readings.sort("url").rechunk())],
            "remarks": [store.save_frame("remarks", self._remarks.sort("url").rechunk())],
        }

    def _keep(self, pages: pl.Series) -> None:
        store, current = self._store, self._store.pointer.current
        is_kept = pl.col("source_url").is_in(pages.implode())
        if UNSEEN in current.files:  # their pages no longer show them
            is_kept &= ~pl.col("url").is_in(store.scan(UNSEEN, current).collect()["url"].implode())
        self._objects = current_objects(store).filter(is_kept).collect()
        is_of_kept_page = pl.col("url").is_in(pages.implode())
        self._remarks = store.scan("remarks", current).filter(is_of_kept_page).collect()
        if READINGS in current.files:
            self._readings = store.scan(READINGS, current).filter(is_of_kept_page).collect()
        for name, writer in self._details.items():
            writer.add_stored(current.files[name], is_kept)

    def _drop(self, places: pl.DataFrame) -> None:
        is_kept = ~pl.struct(PLACE).is_in(places.to_struct().implode())
        self._objects = self._objects.filter(is_kept)
        for writer in self._details.values():
            writer.keep_only(is_kept)


class _DetailWriter:
    """Writes one of `DETAILS`, in files of about `ROWS_PER_FILE` rows."""

    def __init__(self, store: SiteStore, name: str) -> None:
        self._store, self._name = store, name
        self._rows = frames.schema_of(name).to_frame()
        self._files: list[str] = []

    def add(self, rows: pl.DataFrame) -> None:
        if self._rows.height >= ROWS_PER_FILE:
            self._save()
        self._rows.vstack(rows, in_place=True)

    def add_stored(self, files: list[str], is_kept: pl.Expr) -> None:
        """A file whose rows are all kept is not written again."""
        for file in files:
            rows = self._store.scan_parts(self._name, [file]).select(self._rows.columns)
            if rows.select(is_kept.all()).collect().item() and file not in self._files:
                self._files.append(file)
            else:
                self.add(rows.filter(is_kept).collect())

    def keep_only(self, is_kept: pl.Expr) -> None:
        self._rows = self._rows.filter(is_kept)
        files, self._files = self._files, []
        self.add_stored(files, is_kept)

    def finish(self) -> list[str]:
        if self._rows.height or not self._files:
            self._save()
        return self._files

    def _save(self) -> None:
        rows, self._rows = self._rows.sort("url", "position"), self._rows.clear()
        self._files.append(self._store.save_frame(self._name, rows))
