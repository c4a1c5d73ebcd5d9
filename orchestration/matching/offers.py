"""The sites' current offers: each object, or each of its variants if it has any."""

from __future__ import annotations

import json
from collections.abc import Iterator, Mapping

import polars as pl

from extractors.document.text import squash
from extractors.matching.offer import Offer
from extractors.values.words import MAKERS_CODE_LABELS
from warehouse.store.sites import SiteStore
from warehouse.tables.rules import distinct_objects, preferred_url_first

KEY = ["site", "object_id", "variant_id"]
# All that tells which product an offer is of. Prices also count, but too little to start again.
CLUES = [*KEY, "title", "brand", "mpn", "gtin", "options"]
# The outputs that offers are made from.
OUTPUTS = ("objects", "variants", "pairs")
# Stands for every currency that has a rate.
CONVERTED = "*"

_OF_A_VARIANT = ("price", "currency", "availability", "gtin")


def count_offers(store: SiteStore) -> int:
    """At most. None of a site that has no price at all, since that is no shop."""
    current = store.pointer.current
    objects, variants = (store.scan_or_empty(name, current) for name in ("objects", "variants"))
    counts = pl.concat([rows.select("price") for rows in (objects, variants)])
    total, priced = counts.select(pl.len(), pl.col("price").count()).collect().row(0)
    return int(total) if priced else 0


def read_offers(store: SiteStore) -> pl.DataFrame:
    """`urls` are all of an object's, and `url` is the one that stands for it."""
    current = store.pointer.current
    every_url = store.scan("objects", current).collect()
    ids = every_url.select("url", "object_id")
    objects = (
        distinct_objects(every_url)
        .join(ids.group_by("object_id").agg(urls="url"), "object_id")
        .join(_makers_codes(store, ids), "object_id", "left")
    )
    variants = preferred_url_first(
        store.scan_or_empty("variants", current).collect().join(ids, "url")
    )
    variants = variants.filter(pl.col("url") == pl.col("url").first().over("object_id")).select(
        "object_id",
        "variant_id",
        "options",
        pl.col(*_OF_A_VARIANT, "title").name.prefix("own_"),
        is_alone=pl.len().over("object_id") == 1,
    )
    # What names one variant cannot name its siblings too.
    is_whole = pl.col("is_alone").fill_null(True)
    is_sold_out = pl.col("availability") == "OutOfStock"
    return (
        objects.join(variants, "object_id", "left")
        .with_columns(
            site=pl.lit(store.site),
            price=pl.coalesce("own_price", "price"),
            currency=pl.coalesce("own_currency", "currency"),
            availability=pl.coalesce(
                "own_availability", pl.when(is_whole | is_sold_out).then("availability")
            ),
            gtin=pl.coalesce("own_gtin", pl.when(is_whole).then("gtin")),
            mpn=pl.when(is_whole).then("mpn"),
            options=pl.struct("options", "own_title", "is_alone").map_elements(
                _options, pl.List(pl.String)
            ),
        )
        .select(*CLUES, "url", "urls", "price", "price_unit", "currency", "availability")
        .sort(KEY)
    )


def _makers_codes(store: SiteStore, ids: pl.DataFrame) -> pl.DataFrame:
    pairs = store.scan("pairs", store.pointer.current).select("url", "label", mpn="value")
    labels = pairs.select("label").unique().collect()["label"]
    wanted = [label for label in labels if label and squash(label) in MAKERS_CODE_LABELS]
    codes = pairs.filter(pl.col("label").is_in(wanted)).collect().join(ids, "url")
    return codes.group_by("object_id").agg(pl.col("mpn").min())


def _options(variant: Mapping[str, str | None]) -> list[str]:
    """A variant with no options is told from its siblings by its title."""
    values = list(json.loads(variant["options"] or "{}").values())
    title = None if variant["is_alone"] else variant["own_title"]
    return values or ([title] if title else [])


def to_match(offers: pl.DataFrame) -> Iterator[Offer]:
    columns = "site", "title", "brand", "mpn", "gtin", pl.col("price").cast(pl.Float64), "currency"
    for site, title, brand, mpn, gtin, price, currency, options in offers.select(
        *columns, "options"
    ).iter_rows():
        yield Offer(site, title or "", brand, mpn, gtin, price, currency, None, tuple(options))


def for_comparing(offers: pl.DataFrame, rates: Mapping[str, float]) -> pl.DataFrame:
    """Prices with one `basis` are compared, each times its `rate`. A title names its variant."""
    rate = pl.col("currency").replace_strict(rates, default=None, return_dtype=pl.Float64)
    money = pl.when(rate.is_null()).then("currency").otherwise(pl.lit(CONVERTED))
    options = pl.col("options").list.join(" / ")
    return offers.with_columns(
        basis=pl.concat_str(money, pl.col("price_unit").fill_null(""), separator=" "),
        rate=rate.fill_null(1.0),
        price=pl.when(pl.col("price") > 0).then("price"),  # shops print 0 where they have none
        title=pl.when(options == "")
        .then("title")
        .otherwise(pl.format("{} ({})", "title", options)),
    )
