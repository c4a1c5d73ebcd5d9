"""The work that is due for a site. Failed work stays due: `retries.py` in `defs` delays it."""

from collections.abc import Iterator
from datetime import datetime
from typing import Literal

from orchestration.scheduling.past_harvests import (
    FETCHING,
    FULL,
    ended_at,
    is_good,
    is_holding_back,
    newest_first,
)
from orchestration.scheduling.timetable import Timetable
from orchestration.settings.schedules import next_time
from warehouse.store.pointer import Harvest, HarvestKind
from warehouse.store.probes import last_probe, standing_probe
from warehouse.store.sites import SiteStore

# A `repair` is the full harvest that a probe asks for.
Work = Literal["repair", "harvest", "refresh", "probe"]


def due_work(store: SiteStore, timetable: Timetable, now: datetime) -> Iterator[Work]:
    """The most urgent first. One run makes up for any number of missed times."""
    if _needs_repair(store):
        yield "repair"
    last_full = next(newest_first(store, FULL), None)
    if timetable.harvest and _is_due(timetable.harvest, "full", last_full, now):
        yield "harvest"
    if "wrapper" not in store.pointer.current.files:
        return
    last_fetch = next(newest_first(store, FETCHING), None)
    if timetable.refresh and _is_due(timetable.refresh, "refresh", last_fetch, now):
        yield "refresh"
    if timetable.probe:
        # A refresh may fetch a single watched page, so only a full harvest stands in for a probe.
        probe = last_probe(store)
        times = [probe.probed_at if probe else None, ended_at(last_full) if last_full else None]
        checked_at = max(filter(None, times), default=None)
        if checked_at is None or next_time(timetable.probe, checked_at) <= now:
            yield "probe"


def _is_due(cron: str, kind: HarvestKind, last: Harvest | None, now: datetime) -> bool:
    if last is None or (last.kind == kind and not _has_result(last)):
        return True
    return next_time(cron, ended_at(last)) <= now


def _has_result(harvest: Harvest) -> bool:
    """A result that was held back counts, since another try would give the same one."""
    return is_good(harvest) or harvest.is_held_back


def _needs_repair(store: SiteStore) -> bool:
    """A change gets one harvest that comes to a result, even if later probes still see it."""
    probe = standing_probe(store)
    if probe is None or probe.changed_since is None or is_holding_back(store):
        return False
    last = next(filter(_has_result, newest_first(store, FULL)), None)
    return last is None or ended_at(last) < probe.changed_since
