"""A site's schedules, with the defaults filled in."""

from __future__ import annotations

import hashlib
import re
from collections import Counter
from collections.abc import Collection
from dataclasses import dataclass
from typing import Literal, get_args

from extractors.errors import InputError
from extractors.sources import resolve_source
from orchestration.settings import SiteSettings
from orchestration.settings.schedules import OFF

DEFAULT_HARVESTS = "0 3 * * *"
DEFAULT_PROBES = "0 9,15,21 * * *"

Scheduled = Literal["harvest", "probe", "refresh"]
SCHEDULED: tuple[Scheduled, ...] = get_args(Scheduled)


@dataclass(frozen=True)
class Timetable:
    """None is off."""

    harvest: str | None
    probe: str | None
    refresh: str | None

    @classmethod
    def of(cls, settings: SiteSettings) -> Timetable:
        if not _is_live(settings.source):
            return cls(_unless_off(settings.schedule), None, None)
        harvest = _unless_off(settings.schedule or DEFAULT_HARVESTS)
        probe = settings.probe_schedule or (DEFAULT_PROBES if harvest else OFF)
        return cls(harvest, _unless_off(probe), _unless_off(settings.refresh_schedule))

    def crons(self) -> dict[Scheduled, str]:
        """Those that are on."""
        return {work: cron for work in SCHEDULED if (cron := getattr(self, work))}


def schedule_names(sites: Collection[str]) -> dict[tuple[str, Scheduled], str]:
    """Of letters, digits and `_`. Sites that would share a name get their hash in it."""
    stems = {site: re.sub(r"\W", "_", site, flags=re.ASCII) for site in sites}
    sharers = Counter(stems.values())
    for site, stem in stems.items():
        if sharers[stem] > 1 and stem != site:
            stems[site] += f"_{hashlib.sha256(site.encode()).hexdigest()[:6]}"
    return {(site, work): f"{stem}_{work}" for site, stem in stems.items() for work in SCHEDULED}


def _unless_off(cron: str | None) -> str | None:
    return None if cron == OFF else cron


def _is_live(source: str) -> bool:
    try:
        return resolve_source(source).is_live
    except InputError:
        return "://" in source  # so that a mistaken address gets a harvest, which says so
