"""Whether a thing can be had."""

from __future__ import annotations

from extractors.document.text import squash
from extractors.values import words

IN_STOCK, OUT_OF_STOCK = "InStock", "OutOfStock"
_SCHEMA_IN_STOCK = ("limitedavailability", "onlineonly", "instoreonly")


def read_stock(text: str) -> str | None:
    """From a printed phrase or a schema.org term. Pre-orders and back-orders are unknown."""
    lower = text.lower()
    if words.OUT_OF_STOCK.search(lower) or lower == "oos":
        return OUT_OF_STOCK
    if words.IN_STOCK.search(lower) or lower.endswith(_SCHEMA_IN_STOCK):
        return IN_STOCK
    return IN_STOCK if squash(text) in words.AVAILABLE else None
