"""Times a stored wrapper beside a hand-written parsel scraper for the same site.

The scraper is a TOML file: `records` is the CSS of a list's records, if any, and `fields` gives
each field's CSS, or its XPath. It names a site's classes, so the project keeps none.
"""

from __future__ import annotations

import argparse
import tomllib
from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from pathlib import Path

from parsel import Selector

from benchmarks.corpus import Site, print_table
from benchmarks.extraction_speed import OPTIONS, cpu_seconds, floor, learned
from extractors.page import Page, PageList
from extractors.pipeline import extract_records
from extractors.workers.processes import tune_process


def scrape(
    pages: Sequence[Page], records: str | None, fields: Mapping[str, str]
) -> Iterator[dict[str, str]]:
    for page in pages:
        root = Selector(page.body.decode(errors="replace"))
        for record in root.css(records) if records else [root]:
            yield {name: _text(record, selector) for name, selector in fields.items()}


def _text(record: Selector, selector: str) -> str:
    found = record.xpath(selector) if selector.startswith((".//", "//")) else record.css(selector)
    return " ".join(" ".join(found.getall()).split())


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("site", type=Path, help="a site's folder in a corpus")
    parser.add_argument("scraper", type=Path)
    parser.add_argument("--runs", type=int, default=5, help="the quickest counts")
    options = parser.parse_args()
    tune_process()
    scraper = tomllib.loads(options.scraper.read_text(encoding="utf-8"))
    records, fields = scraper.get("records"), scraper["fields"]
    pages = Site.load(options.site).pages
    listed = PageList(pages)
    wrapper = learned(listed)
    filled = Counter(name for row in scrape(pages, records, fields) for name in row if row[name])
    print("The scraper fills", ", ".join(f"{name} {filled[name]}" for name in fields))
    least, theirs, ours = (
        cpu_seconds(work, options.runs)
        for work in (
            lambda: floor(pages),
            lambda: list(scrape(pages, records, fields)),
            lambda: list(extract_records(listed, OPTIONS, wrapper)),
        )
    )
    ratios = (f"{ratio:.1f}×" for ratio in (theirs / least, ours / least, ours / theirs))
    print_table(["parsel over the floor", "Winnow over the floor", "over parsel"], [[*ratios]])


if __name__ == "__main__":
    main()
