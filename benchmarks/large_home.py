"""What one small site's harvest costs in a large home, beside the same in an empty one.

The large home is made of altered copies of one harvested site's stored files, and really published.
"""

from __future__ import annotations

import argparse
import shutil
import tempfile
import uuid
from pathlib import Path
from statistics import median

import polars as pl

from benchmarks.corpus import print_table
from benchmarks.generated_shop import write_shop
from benchmarks.harvest_speed import harvest
from warehouse import connect
from warehouse.cleanup.disk_use import total_size
from warehouse.home import Home
from warehouse.publish.publishing import publish_or_raise
from warehouse.store.pointer import Snapshot
from warehouse.store.sites import SiteStore
from warehouse.tables.columns import stored_tables

MODEL = "model"
SMALL_SITE_PAGES = 200
# More would not fit in the build's memory, and be slower.
OBJECTS_PER_PUBLISH = 100_000


def fill(home: Home, objects: int, site_pages: int, work: Path) -> None:
    if not SiteStore(home, MODEL).pointer.current.files:
        harvest(write_shop(work / f"{MODEL}.warc", site_pages), home.root)
    model = SiteStore(home, MODEL)
    each = model.scan("objects").collect().height
    for number in range(1, -(-objects // each)):
        if not (store := SiteStore(home, f"shop-{number}")).pointer.revision:
            with store.writing():
                _copy_site(model, store)
            if number % max(1, OBJECTS_PER_PUBLISH // each) == 0:
                publish_or_raise(home)
    publish_or_raise(home)


def _copy_site(model: SiteStore, store: SiteStore) -> None:
    """With addresses, ids and codes of its own, or the database would pack the copies together."""
    salt = uuid.uuid4().hex[:4]

    def altered(frame: pl.LazyFrame) -> pl.DataFrame:
        salted = pl.selectors.by_name("object_id", "content_hash", "sku", require_all=False)
        moved = pl.col(pl.String).str.replace(f"//{MODEL}.", f"//{store.site}.", literal=True)
        return frame.with_columns(moved).with_columns(salted + salt).collect()

    harvest_id = store.ongoing_harvest().harvest_id
    for path in model.fetch_files(harvest_id):
        store.write_frame(store.folder / "fetches" / path.name, altered(pl.scan_parquet(path)))
    stored = model.pointer.current.files
    files = {
        name: [store.save_frame(name, altered(model.scan(name, model.pointer.current)))]
        for name in stored_tables()
        if stored.get(name)
    }
    # A publish only lists the files of page bodies, so they need not have any.
    no_bodies = model.scan("bodies").head(0).collect()
    for file in stored["bodies"]:
        store.write_frame(store.folder / file, no_bodies)
    store.finish_harvest("complete", None, Snapshot(files={**files, "bodies": stored["bodies"]}))


def measure(home: Home, runs: int, work: Path) -> None:
    rows: list[list[object]] = []
    ratios = []
    for _ in range(runs):
        archive = write_shop(work / f"new-{uuid.uuid4().hex[:8]}.warc", SMALL_SITE_PAGES)
        for state in ("a new site", "again, unchanged"):
            alone, among = harvest(archive, work / "empty"), harvest(archive, home.root)
            ratios.append(among.wall / alone.wall)
            cells = [alone.wall, among.wall, ratios[-1], alone.cpu, among.cpu]
            rows.append([state, *(f"{cell:.2f}" for cell in cells)])
        shutil.rmtree(work / "empty")
    heads = ["empty (s)", "large (s)", "ratio", "empty (CPU s)", "large (CPU s)"]
    print_table(["harvest", *heads], rows)
    with connect(home.root) as db:
        ((objects, sites),) = db.sql("select sum(row_count), count(*) from wide_tables").fetchall()
    database, whole = (total_size(path) // 10**6 for path in (home.database, home.root))
    print(f"{objects:,} objects of {sites} sites: a database of {database:,} MB, {whole:,} in all")
    print(f"Large over empty, by the clock: {median(ratios):.2f}× (at most {max(ratios):.2f}×)")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--objects", type=int, default=2_000_000)
    parser.add_argument("--site-pages", type=int, default=10_000, help="of each large site")
    parser.add_argument("--runs", type=int, default=2)
    parser.add_argument("--keep", type=Path, help="a home to fill once and use again")
    given = parser.parse_args()
    with tempfile.TemporaryDirectory(prefix="winnow-speed-") as work:
        home = Home.at(given.keep or Path(work, "large")).create()
        fill(home, given.objects, given.site_pages, Path(work))
        if given.runs:
            measure(home, given.runs, Path(work))


if __name__ == "__main__":
    main()
