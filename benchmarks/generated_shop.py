"""The demo shop at any size, as an archive. Its pages have a few kB each."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import replace
from io import BytesIO
from itertools import count, islice
from pathlib import Path

from warcio.statusandheaders import StatusAndHeaders  # type: ignore[import-untyped]
from warcio.warcwriter import WARCWriter  # type: ignore[import-untyped]

from orchestration.demo_site.catalogue import make_catalogue
from orchestration.demo_site.parts import cards, link, whole_page
from orchestration.demo_site.paths import product_path
from orchestration.demo_site.product_pages import product_page
from orchestration.demo_site.site import RELATED_CARDS

CARDS_PER_LISTING = 18


def write_shop(archive: Path, pages: int) -> Path:
    """The same size gives the same pages, on a host that is named after the archive."""
    host = archive.name.partition(".")[0]
    headers = [("Content-Type", "text/html; charset=utf-8")]
    with archive.open("wb") as file:
        writer = WARCWriter(file, gzip=False)
        for path, html in islice(_endless_pages(), pages):
            body = html.encode()
            record = writer.create_warc_record(
                f"https://{host}.example{path}",
                "response",
                payload=BytesIO(body),
                length=len(body),
                http_headers=StatusAndHeaders("200 OK", headers, protocol="HTTP/1.1"),
            )
            writer.write_record(record)
    return archive


def _endless_pages() -> Iterator[tuple[str, str]]:
    listings = count(1)
    for series in count(1):
        catalogue = [
            replace(product, title=f"{product.title} {series}", sku=f"{product.sku}-{series}")
            for product in make_catalogue(series)
        ]
        for start in range(0, len(catalogue), CARDS_PER_LISTING):
            products, number = catalogue[start : start + CARDS_PER_LISTING], next(listings)
            title, pager = products[0].category, link(f"/shop?page={number + 1}", "Next")
            content = f'<section class="listing"><h1>{title}</h1>{cards(products)}{pager}</section>'
            yield f"/shop?page={number}", whole_page(title, content)
            for place, product in enumerate(products):
                others = products[place + 1 :] + products[:place]
                yield product_path(product), product_page(product, others[:RELATED_CARDS], False)
