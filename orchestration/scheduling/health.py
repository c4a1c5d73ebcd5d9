"""Whether a site's wrapper fits, its result looks right, and it is as new as was scheduled."""

from datetime import datetime, timedelta
from typing import NamedTuple

from extractors.upkeep.doubts import NO_OBJECTS
from orchestration.scheduling.past_harvests import (
    ALL,
    FETCHING,
    FULL,
    ended_at,
    is_good,
    is_holding_back,
    newest_first,
)
from orchestration.scheduling.timetable import Timetable
from orchestration.settings.schedules import next_time
from warehouse.store.acceptance import INCONSISTENT
from warehouse.store.pointer import Snapshot
from warehouse.store.probes import standing_probe
from warehouse.store.sites import SiteStore

# A run that is due every minute still needs time to queue and to crawl.
MIN_AGE_WHEN_STALE = timedelta(hours=1)


class Finding(NamedTuple):
    """`is_doubt` marks a failure that is no sure sign of wrong data."""

    passed: bool
    reason: str
    is_doubt: bool = False


def fit_of(store: SiteStore) -> Finding:
    if is_holding_back(store):
        return Finding(False, "a new result is held back: see `winnow status`")
    probe, good = standing_probe(store), next(filter(is_good, newest_first(store, FULL)), None)
    if probe and good and ended_at(good) > probe.probed_at:
        probe = None
    said = f"{probe.verdict} at {_shown(probe.probed_at)}: {probe.reason}" if probe else ""
    if probe and probe.changed_since:
        return Finding(False, said)
    last = next(newest_first(store, FETCHING), None)
    if last and not (probe and probe.probed_at > ended_at(last)):
        if not is_good(last):
            failure = f"the harvest at {_shown(ended_at(last))} failed: {last.message}"
            return Finding(False, f"not tested, since {failure}", is_doubt=True)
        return Finding(True, f"harvested at {_shown(ended_at(last))}")
    return Finding(not probe or probe.verdict != "blocked", said or "no wrapper yet", is_doubt=True)


def plausibility_of(store: SiteStore, snapshot: Snapshot) -> Finding:
    doubts = store.scan_or_empty("doubts", snapshot).collect()
    said = "; ".join(doubts["message"])
    if NO_OBJECTS not in doubts["kind"]:
        return Finding(not said, said or "no doubts", is_doubt=True)
    largest = store.scan("templates", snapshot).sort("page_count", descending=True).head(1)
    why = "".join(f' Its largest template: "{text}"' for text in largest.collect()["reason"])
    return Finding(False, f"{said}.{why} To see more, run winnow explain.")


def consistency_of(store: SiteStore) -> Finding:
    last = next(newest_first(store, ALL), None)
    if last and (last.message or "").startswith(INCONSISTENT):
        return Finding(False, str(last.message))
    return Finding(True, "no result was refused")


def freshness_of(store: SiteStore, timetable: Timetable, now: datetime) -> Finding:
    """A site is stale once two scheduled times have come with no good harvest."""
    finding, due = Finding(True, "not scheduled"), datetime.max
    for cron, kinds in ((timetable.harvest, FULL), (timetable.refresh, FETCHING)):
        if cron is None:
            continue
        good = next(filter(is_good, newest_first(store, kinds)), None)
        if good is None:
            was_tried = store.pointer.finished_harvests > 0
            return Finding(not was_tried, "no harvest has succeeded" if was_tried else "new")
        at = ended_at(good)
        if now >= max(next_time(cron, next_time(cron, at)), at + MIN_AGE_WHEN_STALE):
            return Finding(False, f"stale since the harvest at {_shown(at)}")
        due = min(due, next_time(cron, at))
        finding = Finding(True, f"harvested at {_shown(at)}, and next due at {_shown(due)}")
    return finding


def _shown(time: datetime) -> str:
    return f"{time:%Y-%m-%d %H:%M} UTC"
