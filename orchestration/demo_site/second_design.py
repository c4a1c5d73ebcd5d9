"""The shop after its redesign: other class names, one new product layout, and reworded labels."""

from __future__ import annotations

import re
from collections.abc import Mapping
from html import escape

from orchestration.demo_site.catalogue import Product
from orchestration.demo_site.parts import button, each_pair, picture, prices

REWORDED_LABELS = {"Weight": "Packed weight", "Colour": "Shade", "Warranty": "Guarantee"}

_CLASSES = {
    "masthead": "top-bar",
    "footer": "bottom-bar",
    "menu": "link-row",
    "breadcrumbs": "crumb-trail",
    "listing": "collection",
    "related": "suggestions",
    "cards": "shelf",
    "card": "shelf-item",
    "prices": "cost",
    "price": "cost-now",
    "pager": "page-links",
    "picture": "artwork",
}


def reworded(pairs: Mapping[str, str]) -> dict[str, str]:
    return {REWORDED_LABELS.get(label, label): value for label, value in pairs.items()}


def sheet_layout(product: Product, pairs: Mapping[str, str]) -> str:
    return f"""<div class="sheet">
<div class="sheet-media">{picture(product)}</div>
<div class="sheet-body">
<header><h1>{escape(product.title)}</h1></header>
<div class="buy-box">{prices(product)}{button(product)}</div>
<dl class="data-list">{each_pair("<dt>{}</dt><dd>{}</dd>", pairs)}</dl>
<p class="story">{escape(product.description)}</p>
</div>
</div>"""


def rename_in_page(html: str) -> str:
    return re.sub(r'(?<= class=")[\w-]+', _new_name, html)


def rename_in_stylesheet(css: str) -> str:
    return re.sub(r"(?<=\.)[\w-]+", _new_name, css)


def _new_name(found: re.Match[str]) -> str:
    return _CLASSES.get(found[0], found[0])
