"""Scores the corpus again with the easy clues taken away, one at a time and all at once."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import replace
from pathlib import Path
from urllib.parse import urlsplit

from lxml import etree

from benchmarks import corpus
from benchmarks.corpus import Scores, Site
from extractors.document import Document, parse
from extractors.document.links import base_url, resolve, url_key
from extractors.page import Page
from extractors.sampling import digest, domain_of

FEW_OBJECTS = 20


def rewrite(site: Site, change: Callable[[Document], None]) -> Site:
    pages = []
    for page in site.pages:
        document = parse(page)
        change(document)
        body = etree.tostring(document.root, method="html", encoding="utf-8")
        pages.append(Page(page.url, body, "text/html; charset=utf-8"))
    return replace(site, pages=pages)


def scramble_names(site: Site) -> Site:
    """Every class and id becomes a hash of itself."""

    def change(document: Document) -> None:
        for element in document.root.iter():
            for attribute in ("class", "id"):
                if names := element.get(attribute):
                    element.set(attribute, " ".join(f"x{digest(n)[:7]}" for n in names.split()))

    return rewrite(site, change)


def hide_urls(site: Site) -> Site:
    """Every address on the site becomes a hash, and links still lead where they led."""

    def file_key(url: str) -> str:
        return url_key(url).removesuffix("index.html").rstrip("/")

    known = {file_key(page.url) for page in site.pages}

    def opaque(url: str) -> str:
        key = file_key(url)
        if key not in known and file_key(url.partition("?")[0]) in known:
            key = file_key(url.partition("?")[0])
        return f"https://{urlsplit(url).hostname}/{digest(key)}"

    def change(document: Document) -> None:
        base = base_url(document)
        for element in document.root.iter("a", "link"):
            href = element.get("href", "#")
            url = None if href.startswith("#") else resolve(base, href)
            if url and domain_of(url) == domain_of(document.url):
                element.set("href", opaque(url))

    pages, gold_urls = [], {}
    for page in rewrite(site, change).pages:
        # Two spellings of one address stay two pages.
        url = opaque(page.url) if opaque(page.url) not in gold_urls else opaque(f"{page.url}-copy")
        gold_urls[url] = page.url
        pages.append(replace(page, url=url))
    return replace(site, pages=pages, gold_urls=gold_urls)


def remove_markup(site: Site) -> Site:
    """No JSON-LD, microdata, RDFa or OpenGraph."""

    def change(document: Document) -> None:
        for element in document.root.iter("script", "meta"):
            if "ld+json" in element.get("type", "") or ":" in element.get("name", ""):
                element.clear(keep_tail=True)
        etree.strip_attributes(
            document.root, "itemscope", "itemtype", "itemprop", "typeof", "property"
        )

    return rewrite(site, change)


def keep_few_objects(site: Site) -> Site:
    return site.cut(FEW_OBJECTS)


CHANGES: dict[str, Callable[[Site], Site]] = {
    "as it is": lambda site: site,
    "classes and ids scrambled": scramble_names,
    "URLs opaque": hide_urls,
    "markup removed": remove_markup,
    f"{FEW_OBJECTS} object pages": keep_few_objects,
    "all four": lambda site: hide_urls(remove_markup(scramble_names(keep_few_objects(site)))),
}


class Job:
    def __init__(self, changes: list[str]) -> None:
        self.changes = changes

    def __call__(self, folder: Path) -> dict[str, Scores]:
        site = Site.load(folder)
        return {name: CHANGES[name](site).extract_and_score() for name in self.changes}


def main() -> None:
    parser = corpus.arguments(__doc__)
    parser.add_argument("--change", action="append", choices=CHANGES, help="default: all")
    options = parser.parse_args()
    changes = options.change or list(CHANGES)
    folders = corpus.site_folders(options.corpus, options.only or ["sites", "swde"])
    results = corpus.for_each_site(Job(changes), folders)
    rows = []
    for name in changes:
        scores = {folder: result[name] for folder, result in results.items()}
        for suite, means in corpus.suite_means(scores).items():
            own = [f for f in scores if corpus.describe(f)["suite"] == suite]
            worst = min(own, key=lambda f: scores[f]["pages"] + scores[f]["pairs"])
            lowest = f"{worst.name}: {scores[worst]['pages']:.2f}, {scores[worst]['pairs']:.2f}"
            rows.append(
                [suite, name, *map(means.get, ("pages", "pairs", "title", "price")), lowest]
            )
    heads = ["suite", "corpus", "pages", "pairs", "title", "price", "lowest site: pages, pairs"]
    corpus.print_table(heads, sorted(rows, key=lambda row: str(row[0])))


if __name__ == "__main__":
    main()
