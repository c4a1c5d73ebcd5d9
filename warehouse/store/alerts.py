"""A site's alerts, and what is remembered so that each is raised and sent once.

It all lies in the site's folder `alerts/`. One atomic write adds the new alerts and moves past the
harvests that caused them, so a kill neither loses nor repeats one. Writers hold `alert_lock`.
"""

from __future__ import annotations

import hashlib
from contextlib import suppress
from datetime import datetime
from decimal import Decimal
from pathlib import Path
from typing import TYPE_CHECKING, Literal

from pydantic import BaseModel, RootModel, ValidationError

from warehouse.errors import WarehouseError
from warehouse.files import remove_partial_files, write_text
from warehouse.home import Home
from warehouse.store.sites import SiteStore

if TYPE_CHECKING:
    from filelock import BaseFileLock

WatchKind = Literal["price_below", "price_drop", "undercut", "back_in_stock"]
AlertKind = Literal[WatchKind, "currency_changed", "redesign", "held_back", "harvest_failed"]


class Alert(BaseModel):
    """`rules` are the keys of the watches' rules that raised it, and `sent_to` those of targets."""

    kind: AlertKind
    message: str
    harvest_id: int
    raised_at: datetime
    url: str | None = None
    object_id: str | None = None
    variant_id: str | None = None
    price: Decimal | None = None
    currency: str | None = None
    rules: list[str] = []
    sent_to: dict[str, datetime] = {}
    delivered_at: datetime | None = None


class Streak(BaseModel):
    """The failed harvests since the last good one, and the kinds of alert that they raised."""

    length: int = 0
    told: list[AlertKind] = []


class AlertLog(BaseModel):
    """Harvests up to `harvest_id` were checked, with `rules`.

    The last good one left the files `objects` and `variants`. `undercuts` are those that each such
    rule found in the `matches` of that digest.
    """

    harvest_id: int = 0
    objects: list[str] = []
    variants: list[str] = []
    rules: list[str] = []
    memories_file: str | None = None
    matches: str = ""
    undercuts: dict[str, list[str]] = {}
    streak: Streak = Streak()
    alerts: list[Alert] = []


class RuleMemory(BaseModel):
    """`marked` are the objects and variants below the amount, or for a stock rule, out of stock.

    `currencies` are all that were seen, and `naming_currency` the objects that have named one.
    """

    object_id: str | None = None
    currency: str | None = None
    currencies: list[str] = []
    naming_currency: list[str] = []
    is_in_other_currency: bool = False
    knows_variants: bool = False
    marked: list[str] = []
    peaks: dict[str, Decimal] = {}


Memories = RootModel[dict[str, RuleMemory]]


def alert_lock(home: Home) -> BaseFileLock:
    return home.lock("alerts")


class AlertStore:
    def __init__(self, store: SiteStore) -> None:
        self.site = store.site
        self._folder = store.folder / "alerts"
        self._log_file = self._folder / "alerts.json"
        try:
            self.log = AlertLog.model_validate_json(self._log_file.read_bytes())
        except FileNotFoundError:
            self.log = AlertLog()
        except ValidationError as error:
            raise _damaged(self._log_file) from error

    def memories(self) -> dict[str, RuleMemory]:
        """By rule. They grow with the site, so they have a file that is read only when needed."""
        if not self.log.memories_file:
            return {}
        path = self._folder / self.log.memories_file
        try:
            return Memories.model_validate_json(path.read_bytes()).root
        except FileNotFoundError:
            return {}
        except ValidationError as error:
            raise _damaged(path) from error

    def save(self, memories: dict[str, RuleMemory] | None = None) -> None:
        self._folder.mkdir(exist_ok=True)
        remove_partial_files(self._folder)
        if memories is not None:
            self.log.memories_file = self._keep(memories) if memories else None
        write_text(self._log_file, self.log.model_dump_json(exclude_defaults=True))
        for path in self._folder.glob("watches-*.json"):
            if path.name != self.log.memories_file:
                path.unlink()

    def _keep(self, memories: dict[str, RuleMemory]) -> str:
        text = Memories(memories).model_dump_json(exclude_defaults=True)
        path = self._folder / f"watches-{hashlib.sha256(text.encode()).hexdigest()[:20]}.json"
        if not path.exists():
            write_text(path, text)
        return path.name


def readable_alert_stores(home: Home) -> list[AlertStore]:
    """A damaged one must not stop the rest. Each run reports it when it raises alerts."""
    stores = []
    for store in SiteStore.all(home):
        with suppress(WarehouseError):
            stores.append(AlertStore(store))
    return stores


def alert_rows(home: Home) -> list[dict[str, object]]:
    return [
        {"site": store.site, "alert_id": number, **dict(alert)}
        for store in readable_alert_stores(home)
        for number, alert in enumerate(store.log.alerts, start=1)
    ]


def _damaged(path: Path) -> WarehouseError:
    return WarehouseError(f"{path} is damaged: restore it, or delete it.")
