"""What the UI shows of each stage's output."""

from datetime import datetime
from typing import Any

import dagster as dg
import polars as pl

from orchestration.defs.assets.metadata import SAMPLE_ROWS, count, frame_sample
from orchestration.harvest.relearning import WrapperPlan
from orchestration.harvest.stored.extractions import count_readings
from warehouse.store.pages import read_fetches
from warehouse.store.pointer import Snapshot
from warehouse.store.probes import standing_probe
from warehouse.store.sites import SiteStore, utc_now

Metadata = dict[str, Any]
MOST_CHANGED_FIELDS = 200


def of_pages(store: SiteStore) -> Metadata:
    fetches = read_fetches(store, store.ongoing_harvest().harvest_id)
    has_failed = pl.col("error").is_not_null() | (pl.col("status") >= 400)
    pages = store.scan("pages").select("url", "status", "fetched_at")
    return {
        "pages": count(pages),
        "fetches": fetches.height,
        "failed_fetches": fetches.filter(has_failed).height,
        "sample": frame_sample(pages.sort("fetched_at", descending=True)),
    }


def of_gold(store: SiteStore) -> Metadata:
    rows = store.scan("gold")
    return {
        "pages": count(rows.unique("url")),
        "pairs": count(rows.drop_nulls("label")),
        "field_values": count(store.scan("gold_fields")),
        "sample": frame_sample(rows.drop_nulls("label")),
    }


def of_templates(store: SiteStore) -> Metadata:
    rows = store.scan("templates")
    return {
        "templates": count(rows),
        "object_templates": count(rows.filter("is_object_template")),
        "largest": frame_sample(rows.sort("page_count", descending=True), rows=10),
    }


def of_wrapper(store: SiteStore) -> Metadata:
    fields, plan = store.scan("fields"), WrapperPlan.load(store)
    probe = standing_probe(store)
    return {
        "action": plan.action,
        "reason": plan.reason,
        **({"probe": f"{probe.verdict}: {probe.reason}"} if probe and probe.changed_since else {}),
        **_last_redesign(store, plan),
        "fields": count(fields),
        "path": dg.MetadataValue.path(store.paths("wrapper")[0]),
        "sample": frame_sample(fields, rows=20),
    }


def of_extractions(store: SiteStore, pages_read: int) -> Metadata:
    readings = count_readings(store)
    fetched = store.scan("pages").select("fetched_at", source_url="url")
    newest = (
        store.scan("objects")
        .join(fetched, "source_url", "left")
        .sort("fetched_at", "url", descending=[True, False], nulls_last=True)
        .unique("object_id", keep="first", maintain_order=True)
        .select("title", "price", "currency", "url")
        .head(SAMPLE_ROWS)
        .collect()
    )
    pairs = store.scan("pairs").filter(pl.col("url").is_in(newest["url"].head(1).implode()))
    return {
        "pages_read": pages_read,
        "read_compiled": readings.compiled,
        "read_weighed": readings.weighed,
        **_counts(store, store.pointer.latest),
        "failed_pages": count(store.scan("remarks").filter("is_failure")),
        "sample_objects": frame_sample(newest.lazy()),
        "sample_pairs": frame_sample(pairs.select("label", "value", "url", "xpath")),
    }


def of_snapshot(store: SiteStore) -> Metadata:
    current = store.pointer.current
    return {"pages": count(store.scan("pages", current)), **_counts(store, current)}


def _counts(store: SiteStore, snapshot: Snapshot) -> Metadata:
    """Several URLs may show one object. Its variants and images are published once."""
    objects = store.scan("objects", snapshot).select("url", "object_id")

    def distinct(name: str, column: str) -> int:
        rows = store.scan_or_empty(name, snapshot).select("url", column)
        return count(rows.join(objects, "url").unique(["object_id", column]))

    return {
        "objects": count(objects.unique("object_id")),
        "object_urls": count(objects),
        "pairs": count(store.scan("pairs", snapshot)),
        "variants": distinct("variants", "variant_id"),
        "images": distinct("images", "image_url"),
    }


def _last_redesign(store: SiteStore, plan: WrapperPlan) -> Metadata:
    """It stays on the asset through the harvests that follow."""
    if plan.verdict == "redesigned" and plan.summary:
        return _redesign(utc_now(), plan.reason, plan.summary, store.scan("field_changes"))
    for change in reversed(store.pointer.changes):
        if change.is_redesign:
            fields = store.scan_parts("field_changes", [change.field_changes])
            return _redesign(change.detected_at, change.reason, change.summary, fields)
    return {}


def _redesign(at: datetime, reason: str | None, summary: str, fields: pl.LazyFrame) -> Metadata:
    changed = (
        fields.filter(pl.col("change") != "kept")
        .sort(pl.col("change") == "moved", maintain_order=True)
        .select("field", "change", "old_label", "new_label", "coverage_before", "coverage_after")
    )
    return {
        "redesign_noticed": f"{at:%Y-%m-%d %H:%M} UTC",
        "redesign_reason": reason or "not recorded",
        "redesign_summary": summary,
        "redesign_changed_fields": frame_sample(changed, rows=MOST_CHANGED_FIELDS),
    }
