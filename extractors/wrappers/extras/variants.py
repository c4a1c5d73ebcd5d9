"""An object's variants as rows, from all the accounts that its page gives of them."""

from __future__ import annotations

from decimal import Decimal
from typing import Any

from extractors.candidates.images.surroundings import Surroundings
from extractors.candidates.variants.controls import control_variants
from extractors.candidates.variants.platforms import platform_variants
from extractors.candidates.variants.variant import combine
from extractors.sampling import digest
from extractors.values.money import storable
from extractors.values.stock import IN_STOCK
from extractors.wrappers.reader import ReadPage


def _may_have_controls(read: ReadPage) -> bool:
    """Not if no sampled page had variants, and this has no choice outside the skipped blocks."""
    compiled = read.rules.compiled
    if not (compiled and read.is_compiled) or "variants" in compiled.searches:
        return True
    return any(f.tag == "select" or f.element.get("type") == "radio" for f in read.outline.fields)


def read_variants(read: ReadPage) -> list[dict[str, Any]]:
    """Empty for an object with one buyable form. Readers stop one past `MAX_VARIANTS`."""
    outline, page, rules, values, _ = read
    surroundings = Surroundings(read.heading)
    accounts = [
        platform_variants(outline.document, surroundings),
        page.embedded.script_variants,
        page.embedded.variants,
    ]
    price, stock = values.value("price"), values.value("availability")
    if (price or page.is_offered) and _may_have_controls(read):
        is_buyable = stock == IN_STOCK or (stock is None and page.is_offered)
        amount, sign = Decimal(price) if price else None, rules.conventions.decimal_sign
        accounts.append(control_variants(outline.document, surroundings, amount, is_buyable, sign))
    return [
        {
            "variant_id": digest(key),
            "title": variant.name,
            "options": variant.options,
            "sku": variant.sku,
            "gtin": variant.gtin,
            "price": variant.price and storable(variant.price),
            "regular_price": variant.regular_price,
            "currency": variant.currency or (values.value("currency") if variant.price else None),
            "availability": variant.availability,
        }
        for key, variant in combine(accounts).items()
    ]
