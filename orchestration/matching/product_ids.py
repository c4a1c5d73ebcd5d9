"""Ids that stay with a product while its offers come and go."""

from __future__ import annotations

from collections import Counter
from collections.abc import Sequence

import polars as pl

from extractors.sampling import digest
from orchestration.matching.offers import KEY


def product_ids(offers: pl.DataFrame, products: Sequence[int], earlier: pl.DataFrame) -> list[str]:
    """Each earlier id goes to the product that has most of its offers.

    `products` has, for each offer, the place of its product's first offer.
    """
    was = earlier.with_columns(had=pl.len().over("product_id")).select(*KEY, "product_id", "had")
    before = offers.select(KEY).join(was, KEY, "left", nulls_equal=True, maintain_order="left")
    claims = Counter(zip(products, before["product_id"], before["had"], strict=True))
    ranked = sorted((-n, -had, old, new) for (new, old, had), n in claims.items() if old)
    ids: dict[int, str] = {}
    given: set[str] = set()
    for _, _, old, product in ranked:
        if product not in ids and old not in given:
            ids[product] = old
            given.add(old)
    given.update(earlier["product_id"])
    keys = offers.select(KEY).rows()
    for product in sorted(set(products) - ids.keys()):
        ids[product] = digest(repr(keys[product]))
        while ids[product] in given:
            ids[product] = digest(ids[product])
    return [ids[product] for product in products]
