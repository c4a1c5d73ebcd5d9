"""Alerts when another site becomes cheaper. Any site's harvest can raise them for this one."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from datetime import datetime
from decimal import Decimal
from functools import cached_property
from typing import Any

import polars as pl

from orchestration.alerts.offers import LONGEST_TITLE, Offers, show_number, show_price
from orchestration.alerts.rules import Rule
from warehouse.home import Home
from warehouse.store.alerts import Alert, AlertStore, alert_lock
from warehouse.store.matches import read_matches, read_origin
from warehouse.store.sites import SiteStore

# Rates are floats, so a gap of exactly the watched size may come out a hair below it.
ROUNDING = 1e-9

Row = dict[str, Any]


class Rivals:
    """The home's matched offers, read only if a watch needs them."""

    def __init__(self, home: Home) -> None:
        self._home = home

    @cached_property
    def state(self) -> str:
        origin = read_origin(self._home)
        return origin.inputs if origin else ""

    @cached_property
    def _offers(self) -> pl.DataFrame:
        buyable = read_matches(self._home).filter(pl.col("availability").ne_missing("OutOfStock"))
        worth = pl.col("price").cast(pl.Float64) * pl.col("rate")
        return buyable.drop_nulls(["price", "basis"]).with_columns(worth=worth)

    def undercutting(self, store: SiteStore, rule: Rule) -> list[Row]:
        """Each covered offer with each `_rival` that is so much cheaper, the cheapest first."""
        ours = self._offers.filter(site=store.site)
        if rule.url:
            ids = [offer.object_id for offer in Offers.current(store).covered(rule.url)]
            ours = ours.filter(pl.col("object_id").is_in(ids))
        others = self._offers.filter(pl.col("site") != store.site)
        pairs = ours.join(others, ["product_id", "basis"], suffix="_rival")
        pairs = pairs.with_columns(percent=100 * (1 - pl.col("worth_rival") / pl.col("worth")))
        cheaper = pairs.filter(pl.col("percent") >= float(rule.amount) - ROUNDING)
        return cheaper.sort("url", "variant_id", "worth_rival", "site_rival").rows(named=True)


def raise_undercuts(
    rivals: Rivals, store: SiteStore, kept: AlertStore, rules: dict[str, Rule], now: datetime
) -> list[Alert]:
    """One for each offer that a site has begun to undercut."""
    log, state = kept.log, rivals.state if rules and store.pointer.current.files else ""
    if log.matches == state and (not state or log.undercuts.keys() == rules.keys()):
        return []
    alerts: dict[tuple[str, str | None], Alert] = {}
    undercuts = {}
    for key, rule in rules.items():
        rows, known = rivals.undercutting(store, rule), set(log.undercuts.get(key, ()))
        undercuts[key] = list(_marks_of(rows))
        for row, mark in zip(rows, undercuts[key], strict=True):
            if mark not in known:
                offer = row["object_id"], row["variant_id"]
                alert = alerts.setdefault(offer, _alert(row, store.pointer.finished_harvests, now))
                alert.rules = list(dict.fromkeys([*alert.rules, key]))
    log.alerts += alerts.values()
    log.matches, log.undercuts = state, undercuts
    kept.save()
    return list(alerts.values())


def start_watching(home: Home, site: str, rule: Rule) -> list[Row]:
    """The undercuts that a new watch finds. Those of a whole site would be a flood, not news."""
    store = SiteStore(home, site)
    with alert_lock(home):
        rows = Rivals(home).undercutting(store, rule)
        if rows and not rule.url:
            kept = AlertStore(store)
            kept.log.undercuts[rule.key] = list(_marks_of(rows))
            kept.save()
    return rows


def _marks_of(rows: Iterable[Row]) -> Iterator[str]:
    """What is remembered of an undercut. A rival that only lowers its price further is no news."""
    return (f"{row['object_id']}/{row['variant_id'] or ''} {row['site_rival']}" for row in rows)


def _alert(row: Row, harvest_id: int, now: datetime) -> Alert:
    ours = show_price(row["price"], row["currency"])
    theirs = show_price(row["price_rival"], row["currency_rival"])
    percent = show_number(Decimal(f"{row['percent']:.1f}"))
    title = (row["title"] or "The object")[:LONGEST_TITLE]
    return Alert(
        kind="undercut",
        message=f"{title} is {percent}% cheaper at {row['site_rival']}: {theirs} against {ours}",
        harvest_id=harvest_id,
        raised_at=now,
        **{name: row[name] for name in ("url", "object_id", "variant_id", "price", "currency")},
    )
