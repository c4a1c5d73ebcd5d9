"""Puts the shop together: every page of a catalogue, and the gold for them."""

from __future__ import annotations

import csv
from collections.abc import Iterator, Sequence
from html import escape
from pathlib import Path

from orchestration.demo_site.articles import ARTICLES
from orchestration.demo_site.catalogue import CATEGORIES, Category, Product, make_catalogue
from orchestration.demo_site.parts import cards, link, whole_page
from orchestration.demo_site.paths import article_path, listing_path, product_path
from orchestration.demo_site.product_pages import printed_pairs, product_page
from orchestration.demo_site.second_design import rename_in_page

CARDS_PER_LISTING = 8
RELATED_CARDS = 4


def demo_pages(
    catalogue: Sequence[Product] | None = None, redesigned: bool = False
) -> dict[str, str]:
    """The HTML of every page that a crawl reaches, by path and query."""
    catalogue = make_catalogue() if catalogue is None else catalogue
    pages = {"/": _home(catalogue)}
    for category in CATEGORIES:
        products = [product for product in catalogue if product.category == category.name]
        pages.update(_listings(category, products))
        for place, product in enumerate(products):
            others = products[place + 1 :] + products[:place]
            pages[product_path(product)] = product_page(product, others[:RELATED_CARDS], redesigned)
    for title, paragraphs in ARTICLES.items():
        pages[article_path(title)] = article(title, paragraphs)
    return {path: rename_in_page(page) for path, page in pages.items()} if redesigned else pages


def write_gold(path: Path, site_url: str, catalogue: Sequence[Product], redesigned: bool) -> None:
    products = {product_path(product): product for product in catalogue}
    with path.open("w", encoding="utf-8", newline="") as file:
        writer = csv.writer(file)
        writer.writerow(("url", "is_object", "label", "value"))
        for page in demo_pages(catalogue):
            url = site_url.rstrip("/") + page
            if product := products.get(page):
                pairs = printed_pairs(product, redesigned)
                writer.writerows((url, "true", *pair) for pair in pairs.items())
            else:
                writer.writerow((url, "false", "", ""))


def article(title: str, paragraphs: Sequence[str]) -> str:
    text = "".join(f"<p>{escape(paragraph)}</p>" for paragraph in paragraphs)
    return whole_page(title, f'<article class="prose"><h1>{escape(title)}</h1>{text}</article>')


def _home(catalogue: Sequence[Product]) -> str:
    on_sale = [product for product in catalogue if product.regular_price]
    return whole_page(
        "Gear for going slowly",
        f"""<section class="hero">
<h1>Gear for going slowly</h1>
<p>Tents, packs, stoves and lanterns that last longer than the trail.</p>
</section>
<section class="featured"><h2>On sale this week</h2>{cards(on_sale[::2][:8])}</section>""",
    )


def _listings(category: Category, products: Sequence[Product]) -> Iterator[tuple[str, str]]:
    starts = range(0, max(len(products), 1), CARDS_PER_LISTING)
    paths = [listing_path(category.name, number) for number in range(1, len(starts) + 1)]
    for path, start in zip(paths, starts, strict=True):
        pager = "".join(
            f"<span>{number}</span>" if other == path else link(other, str(number))
            for number, other in enumerate(paths, 1)
        )
        content = f"""<section class="listing">
<h1>{escape(category.name)}</h1>
<p class="tagline">{escape(category.tagline)}</p>
{cards(products[start : start + CARDS_PER_LISTING])}
<nav class="pager">{pager}</nav>
</section>"""
        yield path, whole_page(category.name, content)
