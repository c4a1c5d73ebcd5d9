"""The two layouts of a product's page, and the pairs that they print."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from html import escape

from orchestration.demo_site.catalogue import Product
from orchestration.demo_site.parts import cards, link, picture, prices, whole_page
from orchestration.demo_site.paths import listing_path

_TABLE_CATEGORIES = ("Tents", "Backpacks")


def printed_pairs(product: Product) -> dict[str, str]:
    """Every label and value on the product's page, in page order. The price has no label."""
    return {**_order_facts(product), **product.specifications}


def product_page(product: Product, related: Sequence[Product]) -> str:
    layout = _table_layout if product.category in _TABLE_CATEGORIES else _grid_layout
    trail = f"{link('/', 'Home')} / {link(listing_path(product.category), product.category)}"
    return whole_page(
        product.title,
        f"""<nav class="breadcrumbs">{trail}</nav>
{layout(product)}
<section class="related"><h2>You may also like</h2>{cards(related)}</section>""",
    )


def _order_facts(product: Product) -> dict[str, str]:
    stock = "In stock" if product.is_in_stock else "Out of stock"
    return {"SKU": product.sku, "Availability": stock}


def _table_layout(product: Product) -> str:
    facts = _each("<li><b>{}:</b> {}</li>", _order_facts(product))
    rows = _each("<tr><th>{}</th><td>{}</td></tr>", product.specifications)
    return f"""<article class="product">
<div class="gallery">{picture(product)}</div>
<div class="summary">
<h1>{escape(product.title)}</h1>
{prices(product)}
<p class="description">{escape(product.description)}</p>
<ul class="order-facts">{facts}</ul>
{_button(product)}
<h2>Specifications</h2>
<table class="specifications"><tbody>{rows}</tbody></table>
</div>
</article>"""


def _grid_layout(product: Product) -> str:
    tiles = _each('<div class="tile"><dt>{}</dt><dd>{}</dd></div>', printed_pairs(product))
    return f"""<section class="showcase">
<div class="pitch">
<h1>{escape(product.title)}</h1>
<p class="lead">{escape(product.description)}</p>
<div class="offer">{prices(product)}{_button(product)}</div>
</div>
<figure>{picture(product)}</figure>
<dl class="tiles">{tiles}</dl>
</section>"""


def _button(product: Product) -> str:
    return f"<button{'' if product.is_in_stock else ' disabled'}>Add to basket</button>"


def _each(pattern: str, pairs: Mapping[str, str]) -> str:
    return "\n".join(pattern.format(escape(label), escape(value)) for label, value in pairs.items())
