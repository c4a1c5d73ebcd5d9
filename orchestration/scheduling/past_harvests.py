"""How a site's last harvests went, whoever started them."""

from collections.abc import Iterator
from datetime import datetime

from warehouse.store.pointer import Harvest, HarvestKind
from warehouse.store.sites import SiteStore

FULL: tuple[HarvestKind, ...] = ("full",)
FETCHING: tuple[HarvestKind, ...] = ("full", "refresh")
ALL: tuple[HarvestKind, ...] = ("full", "refresh", "stored")


def newest_first(store: SiteStore, kinds: tuple[HarvestKind, ...]) -> Iterator[Harvest]:
    harvests = map(store.harvest, range(store.pointer.finished_harvests, 0, -1))
    return (harvest for harvest in harvests if harvest.kind in kinds)


def ended_at(harvest: Harvest) -> datetime:
    return harvest.finished_at or harvest.started_at


def is_good(harvest: Harvest) -> bool:
    return harvest.outcome != "failed" and not harvest.is_held_back


def is_holding_back(store: SiteStore) -> bool:
    return bool(store.pointer.held_back.files)
