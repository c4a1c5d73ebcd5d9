"""The two layouts of a product's page, and the pairs that they print."""

from __future__ import annotations

from collections.abc import Sequence
from html import escape

from orchestration.demo_site.catalogue import Product
from orchestration.demo_site.parts import (
    button,
    cards,
    each_pair,
    link,
    picture,
    prices,
    whole_page,
)
from orchestration.demo_site.paths import listing_path
from orchestration.demo_site.second_design import reworded, sheet_layout

_TABLE_CATEGORIES = ("Tents", "Backpacks")


def printed_pairs(product: Product, redesigned: bool = False) -> dict[str, str]:
    """Every label and value on the product's page, in page order. The price has no label."""
    pairs = {**_order_facts(product), **product.specifications}
    return reworded(pairs) if redesigned else pairs


def product_page(product: Product, related: Sequence[Product], redesigned: bool) -> str:
    layout = _table_layout if product.category in _TABLE_CATEGORIES else _grid_layout
    body = sheet_layout(product, printed_pairs(product, True)) if redesigned else layout(product)
    trail = f"{link('/', 'Home')} / {link(listing_path(product.category), product.category)}"
    return whole_page(
        product.title,
        f"""<nav class="breadcrumbs">{trail}</nav>
{body}
<section class="related"><h2>You may also like</h2>{cards(related)}</section>""",
    )


def _order_facts(product: Product) -> dict[str, str]:
    stock = "In stock" if product.is_in_stock else "Out of stock"
    return {"SKU": product.sku, "Availability": stock}


def _table_layout(product: Product) -> str:
    facts = each_pair("<li><b>{}:</b> {}</li>", _order_facts(product))
    rows = each_pair("<tr><th>{}</th><td>{}</td></tr>", product.specifications)
    return f"""<article class="product">
<div class="gallery">{picture(product)}</div>
<div class="summary">
<h1>{escape(product.title)}</h1>
{prices(product)}
<p class="description">{escape(product.description)}</p>
<ul class="order-facts">{facts}</ul>
{button(product)}
<h2>Specifications</h2>
<table class="specifications"><tbody>{rows}</tbody></table>
</div>
</article>"""


def _grid_layout(product: Product) -> str:
    tiles = each_pair('<div class="tile"><dt>{}</dt><dd>{}</dd></div>', printed_pairs(product))
    return f"""<section class="showcase">
<div class="pitch">
<h1>{escape(product.title)}</h1>
<p class="lead">{escape(product.description)}</p>
<div class="offer">{prices(product)}{button(product)}</div>
</div>
<figure>{picture(product)}</figure>
<dl class="tiles">{tiles}</dl>
</section>"""
