"""Records move between the pages of a list, and a harvest may read only some of those pages."""

from __future__ import annotations

import polars as pl

from orchestration.harvest.identity.sightings import current_objects
from orchestration.harvest.stored.corrections import load_corrections
from warehouse.store.history import UNSEEN
from warehouse.store.sites import SiteStore
from warehouse.tables.rules import preferred_url_first

PLACE = ("url", "source_url")


def page_ages(store: SiteStore) -> dict[str, int]:
    """How many harvests have begun since each page was fetched, if some lists were not read."""
    if not store.pointer.latest.has_unread_lists:
        return {}
    starts = pl.Series([x.started_at for x in (*store.harvests(), store.ongoing_harvest())]).sort()
    pages = store.scan("pages").select("url", "fetched_at").collect()
    ages = len(starts) - starts.search_sorted(pages["fetched_at"], side="right").cast(pl.Int64)
    return dict(zip(pages["url"], ages, strict=True))


def unseen_records(store: SiteStore, objects: pl.DataFrame, remarks: pl.DataFrame) -> pl.DataFrame:
    """The current records that `objects` lacks, if they may be on a page that was not read."""
    latest, current = store.pointer.latest, store.pointer.current
    if not (current.files and (latest.has_unread_lists or remarks["is_failure"].any())):
        return objects.clear()
    earlier = current_objects(store)
    if any(latest.files[name] != current.files.get(name) for name in ("wrapper", "corrections")):
        earlier = _not_lost_to_new_rules(store, earlier, objects)
    return (
        earlier.filter(pl.col("url") != pl.col("source_url"))
        .join(objects.lazy(), "object_id", "anti")
        .join(objects.lazy(), "url", "anti")
        .join(store.scan("pages").select(source_url="url"), "source_url", "semi")
        .sort("url")
        .collect()
    )


def _not_lost_to_new_rules(
    store: SiteStore, earlier: pl.LazyFrame, objects: pl.DataFrame
) -> pl.LazyFrame:
    """Those that have left a page which still gives records, and that no correction excludes."""
    current = store.pointer.current
    changed = store.scan("pages").join(
        store.scan("pages", current), ["url", "content_hash"], "anti"
    )
    has_left = pl.col("source_url").is_in(changed.collect()["url"].implode())
    if UNSEEN in current.files:
        has_left |= pl.col("url").is_in(store.scan(UNSEEN, current).collect()["url"].implode())
    records = objects.lazy().filter(pl.col("url") != pl.col("source_url"))
    rows = earlier.filter(has_left).join(records, "source_url", "semi").collect()
    excluded = list(filter(load_corrections(store).excludes, rows["url"]))
    return rows.lazy().filter(~pl.col("url").is_in(excluded))


def repeated_places(store: SiteStore, objects: pl.DataFrame) -> pl.DataFrame:
    """An object's URL is unique, so one page that shows it counts. These are the others."""
    places = objects.select(PLACE).unique()
    outdated = _outdated(store, places) if store.pointer.latest.has_unread_lists else places.clear()
    pages = places.join(outdated, PLACE, "anti").select(object_url="url", url="source_url")
    further = preferred_url_first(pages).filter(~pl.col("object_url").is_first_distinct())
    return pl.concat([outdated, further.select(url="object_url", source_url="url")]).sort(PLACE)


def _outdated(store: SiteStore, places: pl.DataFrame) -> pl.DataFrame:
    """Records on a page that was not fetched again, which have since been seen on another."""
    current = store.pointer.current
    kept = store.scan("pages").join(store.scan("pages", current), ["url", "fetched_at"], "semi")
    published = store.scan("objects", current).select(PLACE).collect()
    on_kept_pages = places.filter(pl.col("source_url").is_in(kept.collect()["url"].implode()))
    return on_kept_pages.join(published, "url", "semi").join(published, PLACE, "anti")
