"""An offer, and the product that it is found to be of."""

from __future__ import annotations

from typing import NamedTuple

# Matching takes about 11 kB of memory for each.
MAX_OFFERS = 250_000
# Below this confidence a match is worth a look.
DOUBTFUL = 0.75


class Offer(NamedTuple):
    """`options` are a variant's values, such as its size and colour. `mpn` is the maker's code."""

    site: str
    title: str
    brand: str | None = None
    mpn: str | None = None
    gtin: str | None = None
    price: float | None = None
    currency: str | None = None
    description: str | None = None
    options: tuple[str, ...] = ()


class Match(NamedTuple):
    """`product` is the place of its product's first offer. One that is alone has no confidence."""

    product: int
    confidence: float | None
    reason: str
