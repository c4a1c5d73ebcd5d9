"""The pieces of HTML that the shop's pages share."""

from __future__ import annotations

import zlib
from collections.abc import Iterable, Mapping
from html import escape

from orchestration.demo_site.articles import ARTICLES
from orchestration.demo_site.catalogue import CATEGORIES, Product
from orchestration.demo_site.paths import (
    BASKET,
    STYLESHEET,
    article_path,
    listing_path,
    product_path,
)

SHOP_NAME = "Fernway Outfitters"

_OUTLINES = {
    "Tents": "M20 72 60 20l40 52zM48 72l12-26 12 26",
    "Backpacks": "M40 74V38q0-16 20-16t20 16v36zM48 52h24v14H48zM53 22v-6h14v6",
    "Stoves": "M42 74V60q18-14 36 0v14zM60 52V42M44 42h32M60 36q-12-8 0-20 12 12 0 20",
    "Lanterns": "M44 74h32l-4-8V38l4-6H44l4 6v28zM48 32q12-30 24 0M60 46v12",
}


def whole_page(title: str, content: str) -> str:
    menu = _menu((listing_path(category.name), category.name) for category in CATEGORIES)
    help_menu = _menu((article_path(name), name) for name in ARTICLES)
    return f"""<!DOCTYPE html>
<html lang="en">
<head>
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<title>{escape(title)} | {SHOP_NAME}</title>
<link rel="stylesheet" href="{STYLESHEET}">
</head>
<body>
<header class="masthead">
<a class="logo" href="/">{SHOP_NAME}</a>
<nav>{menu}</nav>
<a class="basket" href="{BASKET}">Basket</a>
</header>
<main>
{content}
</main>
<footer class="footer">
<nav>{help_menu}</nav>
<p>Opening hours: Monday to Friday, 9 to 5</p>
<p>Free delivery over €75. A made-up shop, for trying Winnow.</p>
</footer>
</body>
</html>
"""


def link(path: str, text: str) -> str:
    return f'<a href="{escape(path)}">{escape(text)}</a>'


def picture(product: Product) -> str:
    hue = zlib.crc32(product.sku.encode()) % 200 + 15
    return (
        f'<svg class="picture" viewBox="0 0 120 90" style="--hue:{hue}" aria-hidden="true">'
        f'<path d="{_OUTLINES[product.category]}"></path></svg>'
    )


def prices(product: Product) -> str:
    struck = f"<del>€{product.regular_price}</del> " if product.regular_price else ""
    return f'<p class="prices">{struck}<span class="price">€{product.price}</span></p>'


def cards(products: Iterable[Product]) -> str:
    items = (
        f'<li class="card">{picture(product)}<h3>{link(product_path(product), product.title)}</h3>'
        f"{prices(product)}</li>\n"
        for product in products
    )
    return f'<ul class="cards">\n{"".join(items)}</ul>'


def button(product: Product) -> str:
    return f"<button{'' if product.is_in_stock else ' disabled'}>Add to basket</button>"


def each_pair(pattern: str, pairs: Mapping[str, str]) -> str:
    return "\n".join(pattern.format(escape(label), escape(value)) for label, value in pairs.items())


def _menu(entries: Iterable[tuple[str, str]]) -> str:
    return f'<ul class="menu">{"".join(f"<li>{link(*entry)}</li>" for entry in entries)}</ul>'
