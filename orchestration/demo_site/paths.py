"""Where each page of the shop lives."""

from __future__ import annotations

import re

from orchestration.demo_site.catalogue import Product

STYLESHEET = "/style.css"
BASKET = "/basket"


def product_path(product: Product) -> str:
    return f"/products/{_slug(product.title)}"


def listing_path(category: str, page: int = 1) -> str:
    return f"/shop/{_slug(category)}" + (f"?page={page}" if page > 1 else "")


def article_path(title: str) -> str:
    return f"/info/{_slug(title)}"


def _slug(text: str) -> str:
    return re.sub(r"\W+", "-", text.lower())
