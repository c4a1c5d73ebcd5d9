"""Checking the current wrapper against a site's latest pages."""

from __future__ import annotations

from dataclasses import replace

import polars as pl

from extractors.options import Options
from extractors.pipeline import Progress
from extractors.upkeep.checking.wrapper_check import review
from extractors.upkeep.findings import WrapperCheck
from orchestration.harvest.outages import Outage
from orchestration.harvest.stored.corrections import load_corrections
from orchestration.harvest.stored.pages import StoredPages
from orchestration.harvest.stored.snapshots import known_object_pages, previous_harvest
from warehouse.store.pages import PageReader, read_fetches, save_index
from warehouse.store.sites import SiteStore


def check_latest(store: SiteStore, options: Options, advance: Progress) -> WrapperCheck | None:
    """None if no objects are known."""
    earlier, current = previous_harvest(store), store.pointer.current
    if earlier is None or known_object_pages(store).is_empty():
        return None
    changed = store.scan("pages").join(
        store.scan("pages", current), ["url", "content_hash"], "anti"
    )
    crawl = store.pointer.open_crawl
    harvest_ids = {store.ongoing_harvest().harvest_id, *(crawl.harvest_ids if crawl else ())}
    fetched = set(read_fetches(store, *harvest_ids)["page_url"].drop_nulls())
    return review(
        earlier,
        StoredPages(PageReader.of(store)),
        changed.select("url").collect()["url"].sort().to_list(),
        replace(options, corrections=load_corrections(store, current)),
        advance,
        fetched or None,
    )


def restore_walled_pages(store: SiteStore, check: WrapperCheck) -> None:
    """Keeps the earlier copy of each page that is now a login or bot wall, unless most are."""
    pointer = store.pointer
    if check.fit.verdict == "blocked":
        store.set_latest(pointer.held_back if pointer.held_back.files else pointer.current)
        raise Outage(check.fit.reason)
    if not (walled := check.walled):
        return
    is_walled = pl.col("url").is_in(list(walled))
    earlier = store.scan("pages", pointer.current).filter(is_walled)
    parts = [store.scan("pages").filter(~is_walled), earlier]
    index = pl.concat(parts, how="diagonal").sort("url").collect()
    note = f"{len(walled):,} of the known pages keep their last values ({min(walled.values())})"
    changes = {
        "files": pointer.latest.files | save_index(store, index),
        "cut_short": "; ".join(filter(None, [pointer.latest.cut_short, note])),
    }
    store.set_latest(pointer.latest.model_copy(update=changes))
