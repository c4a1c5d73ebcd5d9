"""A made-up rival that sells some of the shop's products, under its own wording and prices."""

from __future__ import annotations

import csv
import random
from dataclasses import dataclass
from decimal import Decimal
from html import escape
from pathlib import Path

from orchestration.demo_site.catalogue import DEFAULT_SEED, Product, make_catalogue
from orchestration.demo_site.parts import each_pair, link

SHARED_PRODUCTS, ACCESSORIES = 10, 2


@dataclass(frozen=True, slots=True)
class Listing:
    """`original` is the shop's product that it is, if any."""

    title: str
    price: Decimal
    facts: dict[str, str]
    original: Product | None


def listings_by_path() -> dict[str, Listing]:
    chance = random.Random(DEFAULT_SEED)
    listings = {}
    for n, product in enumerate(chance.sample(make_catalogue(), SHARED_PRODUCTS + ACCESSORIES)):
        brand, colour = (product.specifications[label] for label in ("Brand", "Colour"))
        facts = {"Item no.": f"B{chance.randrange(10_000, 99_999)}", "Shade": colour}
        facts["Stock"] = "Sold out" if n == 0 else "In stock"
        price = int(product.price * chance.randint(80, 115) / 100) + Decimal("0.99")
        listing = Listing(
            f"{brand.upper()} {product.title}, {colour.lower()}", price, facts, product
        )
        if n >= SHARED_PRODUCTS:
            listing = Listing(
                f"Storage bag for {brand} {product.title}", n + price % 1, facts, None
            )
        listings[f"/item/{facts['Item no.'].lower()}"] = listing
    return listings


def rival_pages() -> dict[str, str]:
    listings = listings_by_path()
    links = "".join(f"<li>{link(path, its.title)}</li>\n" for path, its in listings.items())
    pages = {"/": _page("All bargains", f"<h1>All bargains</h1>\n<ul>\n{links}</ul>")}
    return pages | {path: _page(its.title, _details(its)) for path, its in listings.items()}


def write_rival_gold(path: Path, site_url: str) -> None:
    rows = [
        (site_url.rstrip("/") + page, *pair)
        for page, listing in listings_by_path().items()
        for pair in listing.facts.items()
    ]
    with path.open("w", encoding="utf-8", newline="") as file:
        csv.writer(file).writerows([("url", "label", "value"), *rows])


def _details(listing: Listing) -> str:
    return f"""<h1>{escape(listing.title)}</h1>
<p class="price">€{listing.price}</p>
<dl>{each_pair("<dt>{}</dt><dd>{}</dd>", listing.facts)}</dl>"""


def _page(title: str, body: str) -> str:
    return f"""<!DOCTYPE html>
<html lang="en"><meta charset="utf-8"><title>{escape(title)} | Basecamp Bargains</title>
<header>{link("/", "Basecamp Bargains")}</header>
<main>{body}</main>
<footer>A made-up shop, to try Winnow on.</footer>
"""
