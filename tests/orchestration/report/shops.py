"""A home whose sites were harvested on several days, with something for each part of the report."""

import json
import os
from datetime import UTC, datetime

import pytest

from orchestration.demo_site.site import article
from orchestration.settings import load_settings
from orchestration.settings.datasets import declare
from orchestration.settings.file import settings_file
from tests.extractors.lists import paged
from tests.extractors.sites import COLOURS, MATERIALS, NAMES
from tests.orchestration.stage_runs import run_stages, save_shop
from warehouse.publish.publishing import publish_or_raise

COUNT = 16
LONG_NAME = f"Tent {'Extraordinarily' * 6} {'long ' * 12}to the very end"
SITES = ("broken", "list", "new", "rival", "shop")
DATASETS = """
[datasets.tents]
sites = ["shop", "rival"]
fields = ["title", "price:number", "weight_kg:number", "isbn"]
[datasets.books]
sites = ["new"]
fields = ["isbn"]
required = { isbn = 0.9 }
"""


def title(n):
    return LONG_NAME if n == 1 else f"{NAMES[n % 12]} Mark {n + 1}"


def tent(n, price, has_fabric=True):
    """The price has a label too, and the colour has none. The article only repeats the SKU."""
    fabric = f"<tr><th>Fabric<td>{MATERIALS[n % len(MATERIALS)]}" if has_fabric else ""
    code = f"<tr><th>Article<td>TENT-{7000 + n}" if has_fabric else ""
    return f"""<html lang=en><title>{title(n)}</title><h1>{title(n)}</h1>
    <p class=colour>{COLOURS[n % 7]}</p>
    <p><b>Our price:</b> <span class=price>${price:,}</span></p>
    <table><tr><th>SKU<td>TENT-{7000 + n}<tr><th>Weight<td>{1000 + 111 * n} g
    <tr><th>Poles<td>{n + 2}{fabric}{code}</table>"""


def sized_tent(n, rise):
    """Its prices are in its markup, and the lowest is printed too."""
    variants = [
        {
            "@type": "Product",
            "sku": f"R{n}-{size}",
            "size": size,
            "offers": {"@type": "Offer", "price": f"{price}.00", "priceCurrency": "USD"},
        }
        for size, price in (("Small", 1200 + n), ("Large", 1500 + n + rise))
    ]
    group = {"@context": "https://schema.org", "@type": "ProductGroup", "name": f"Yurt {n}"}
    return f"""<html lang=en><title>Yurt {n}</title>
    <script type="application/ld+json">{json.dumps(group | {"hasVariant": variants})}</script>
    <h1>Yurt {n}</h1><p class=price>${1200 + n:,}.00</p>
    <table><tr><th>Mass<td>{20 + n} kg<tr><th>Doors<td>{1 + n % 3}</table>"""


def harvest_all(home, folder):
    sources = "".join(f"[sites.{site}]\nsource = '{folder / site}'\n" for site in SITES)
    settings_file(home).write_text(sources + DATASETS)
    settings = load_settings(home)

    def harvest(site, day, pages):
        saved = save_shop(folder / site, {f"p{n}": html for n, html in enumerate(pages)})
        for file in saved.iterdir():
            os.utime(file, (at := datetime(2026, 3, day, tzinfo=UTC).timestamp(), at))
        run_stages(home, saved, name=site, datasets=settings.datasets_of(site))

    tents = range(COUNT)
    harvest("shop", 1, [tent(n, 100 + 100 * n) for n in tents])
    harvest("shop", 2, [tent(n, 150 + 100 * n) for n in tents])
    harvest("shop", 3, [tent(n, 150 + 100 * n if n else 120, n % 4 == 0) for n in tents])
    for day, rise in ((1, 0), (4, 300)):
        harvest("rival", day, [sized_tent(n, rise * (n == 0)) for n in range(6)])
    harvest("list", 1, paged(range(12), 6).values())
    harvest("broken", 1, [tent(n, 100 + n) for n in range(20, 32)])
    harvest(
        "broken", 2, [article(title(n), ["Ask us for its price. " * 20]) for n in range(20, 32)]
    )
    with pytest.raises(AssertionError, match="held back"):  # so it has no current result
        harvest("new", 1, [tent(n, 100 + n) for n in range(40, 46)])
    publish_or_raise(home, datasets=declare(settings.datasets))
