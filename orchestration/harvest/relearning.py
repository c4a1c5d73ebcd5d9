"""Whether a harvest learns its wrapper again, and what came of it if it did."""

from __future__ import annotations

import json
from dataclasses import asdict, dataclass
from typing import Literal

import polars as pl

from extractors.errors import InputError
from extractors.options import Options
from extractors.upkeep.findings import Fit, Verdict
from extractors.upkeep.relearning.carrying_over import pages_ruled_out
from orchestration.harvest.indexing.endings import SOURCE_CHANGED
from orchestration.harvest.reuse import describe_methods, is_corrected
from orchestration.harvest.stored.corrections import load_corrections
from orchestration.harvest.stored.snapshots import known_object_pages, stored_templates
from warehouse.store.history import has_changed_pages
from warehouse.store.history.endings import read_endings
from warehouse.store.pointer import WrapperChange
from warehouse.store.sites import SiteStore, utc_now

# If a site with at least 10 objects loses 90% of them, the result is held back.
MANY_OBJECTS = 10
MIN_SHARE_LEFT = 0.1
# A wrapper of other methods is not set against the old one, so its count must do for that test.
MIN_SHARE_LEFT_BY_NEW_METHODS = 0.5


@dataclass(frozen=True)
class WrapperPlan:
    """`verdict` is on the `judged` wrapper. Relearning adds the `summary` and any `objection`."""

    action: Literal["learn", "reuse", "relearn"]
    reason: str
    verdict: Verdict | None = None
    judged: list[str] | None = None
    summary: str | None = None
    objection: str | None = None

    @classmethod
    def load(cls, store: SiteStore) -> WrapperPlan:
        """If the stored plan was carried out already, the stage is being run again: relearn."""
        plan = cls(**json.loads(store.read_json("plan")))
        current = store.pointer.current.files.get("wrapper")
        if plan.action == "relearn" and plan.judged != current:
            return cls("relearn", "the stage was run again", "fits", current)
        return plan

    def save(self, store: SiteStore) -> list[str]:
        return [store.save_json("plan", json.dumps(asdict(self), indent=1))]


class HeldBack(InputError):
    """The result is clearly worse than the current one, or lacks what a dataset requires.

    `changes` are the site's, with this one.
    """

    def __init__(self, objection: str, changes: list[WrapperChange]) -> None:
        cause = f"{objection[0].lower()}{objection[1:]}"
        super().__init__(f"held back, because {cause}. To publish it, harvest with --accept")
        self.changes = changes


def make_plan(store: SiteStore, options: Options, fit: Fit | None, is_asked: bool) -> WrapperPlan:
    """`fit` is None if no objects are known. `is_asked` is the user's wish to relearn."""
    current = store.pointer.current
    if fit is None:
        return WrapperPlan("learn", "no objects are known yet")
    if describe_methods(options) != store.read_json("methods", current):
        return WrapperPlan("learn", "other methods were chosen")
    ended = set(read_endings(store)["url"])
    if fit.verdict == "redesigned" and ended.issuperset(known_object_pages(store)):
        fit = Fit("outgrown", SOURCE_CHANGED)
    reason = fit.reason if fit.verdict != "fits" else None
    if is_corrected(store, options):
        reason = reason or "the corrections changed"
    if is_asked:
        reason = reason or "it was asked for"
    action: Literal["relearn", "reuse"] = "relearn" if reason else "reuse"
    return WrapperPlan(action, reason or fit.reason, fit.verdict, current.files["wrapper"])


def objection_to(store: SiteStore) -> str | None:
    """Why the latest result should not replace the current one.

    What the user's new settings explain is no objection. They excuse nothing that the site did.
    """
    latest, current = store.pointer.latest, store.pointer.current
    plan = WrapperPlan.load(store)
    has_new_corrections = latest.files["corrections"] != current.files.get("corrections")
    is_asked_for = plan.action == "learn" or has_new_corrections
    if not current.files or (is_asked_for and not has_changed_pages(store)):
        return None
    before, now = (store.scan("objects", snapshot).collect() for snapshot in (current, latest))
    endings = read_endings(store)
    unwanted = {*endings["url"], *(_ruled_out(store, before) if has_new_corrections else ())}
    is_unwanted = pl.any_horizontal(pl.col("url", "source_url").is_in(list(unwanted)))
    at_stake = before.filter(~is_unwanted | pl.col("object_id").is_in(now["object_id"].implode()))
    if now.is_empty() and SOURCE_CHANGED in endings["reason"]:
        at_stake = before  # the new source may be a slip of the pen
    share = MIN_SHARE_LEFT_BY_NEW_METHODS if plan.action == "learn" else MIN_SHARE_LEFT
    if at_stake.height >= MANY_OBJECTS and now.height <= share * at_stake.height:
        return (
            plan.objection or f"only {now.height:,} of the {before.height:,} objects would be left"
        )
    return plan.objection if at_stake.height else None


def _ruled_out(store: SiteStore, objects: pl.DataFrame) -> set[str]:
    """The current objects and pages that the latest corrections leave out."""
    corrections = load_corrections(store)
    before, today = (stored_templates(store, x) for x in (store.pointer.current, None))
    return {
        *pages_ruled_out(before, today, corrections),
        *filter(corrections.excludes, objects["url"]),
    }


def changes_after(store: SiteStore, is_held_back: bool) -> list[WrapperChange]:
    """The site's wrapper changes after this harvest. A held-back one is replaced or dropped."""
    pointer, plan = store.pointer, WrapperPlan.load(store)
    settled = [change for change in pointer.changes if not change.is_held_back]
    waiting = next((change for change in pointer.changes if change.is_held_back), None)
    if plan.summary is None:
        return settled
    details = store.scan("field_changes").collect()
    is_redesign = plan.verdict == "redesigned"
    if not (is_redesign or is_held_back) and (details["change"] == "kept").all():
        return settled
    harvest_id = store.ongoing_harvest().harvest_id
    change_id = waiting.change_id if waiting else harvest_id
    details = details.with_columns(change_id=pl.lit(change_id, pl.Int32))
    change = WrapperChange(
        change_id=change_id,
        harvest_id=harvest_id,
        detected_at=waiting.detected_at if waiting else utc_now(),
        is_redesign=is_redesign,
        is_held_back=is_held_back,
        summary=plan.summary,
        old_wrapper=pointer.current.files["wrapper"][0],
        new_wrapper=pointer.latest.files["wrapper"][0],
        field_changes=store.save_frame("field_changes", details),
        reason=plan.reason,
    )
    return [*settled, change]
