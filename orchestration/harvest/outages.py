"""Telling from a harvest's fetches that the site is down, or keeps the crawler out."""

from __future__ import annotations

import polars as pl

from extractors.errors import InputError
from extractors.page import FORBIDDEN
from extractors.values.false_pages import NOT_FOUND
from warehouse.store.pages import failed_fetches


class Outage(InputError):
    def __init__(self, sign: str) -> None:
        super().__init__(f"the site is down or blocks the harvest: {sign}")


def check_for_outage(fetches: pl.DataFrame, known: pl.Series) -> str | None:
    """Raises if most of the `known` object pages failed, and otherwise tells of any that did."""
    fetches = fetches.filter(pl.col("error").ne_missing(FORBIDDEN))
    failed = failed_fetches(fetches, NOT_FOUND)
    is_known = pl.col("url").is_in(known.implode())
    asked = fetches.filter(is_known)["url"].n_unique()
    if not asked:
        return None
    failed = failed.filter(is_known)
    if failed.is_empty():
        return None
    cause = pl.coalesce("error", pl.format("HTTP {}", "status"))
    commonest = failed.select(cause.mode().min()).item()
    told = f"{failed.height:,} of the {asked:,} known object pages asked for failed ({commonest})"
    if 2 * failed.height > asked:
        raise Outage(told)
    return f"{told}, and keep their last values"
