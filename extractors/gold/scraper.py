"""Gold from XPaths written for one site: the gold-standard scraper of Visser (2014)."""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import lru_cache

import polars as pl
from lxml import etree

from extractors.document import Element, parse
from extractors.document.text import text_of, tidy
from extractors.errors import InputError
from extractors.gold.rows import GoldRow, gold_frame
from extractors.page import PageSet

_FINAL_COLON = re.compile(r"\s*[:：]$")


@dataclass(frozen=True, slots=True, kw_only=True)
class PairXPaths:
    """Where a page prints pairs. The label is fixed, or found by `label_xpath`.

    With `rows_xpath`, the other two are read from each element that it matches. One label takes
    every value found with it; several labels take one value each, in order.
    """

    label: str | None = None
    label_xpath: str | None = None
    value_xpath: str
    rows_xpath: str | None = None


@dataclass(frozen=True, slots=True)
class GoldScraper:
    """A page shows an object if `is_object` matches or is true. Only then are its pairs read."""

    is_object: str
    pairs: Sequence[PairXPaths] = ()

    def __post_init__(self) -> None:
        _check("is_object", self.is_object)
        for number, pair in enumerate(self.pairs, 1):
            if bool((pair.label or "").strip()) == (pair.label_xpath is not None):
                raise InputError(f"gold pair {number}: give either label or label_xpath")
            for name in ("label_xpath", "value_xpath", "rows_xpath"):
                if (xpath := getattr(pair, name)) is not None:
                    _check(f"pair {number}, {name}", xpath)
            if pair.rows_xpath is not None:
                _rows(etree.Element("html"), pair.rows_xpath)

    def scrape(self, pages: PageSet) -> pl.DataFrame:
        """The gold of every page, in the order of `pages.urls`."""
        rows: dict[str, list[GoldRow]] = {url: [] for url in pages.urls}
        for page in pages.read(pages.urls):
            try:
                rows[page.url].extend(self._page_rows(page.url, parse(page).root))
            except InputError as error:
                raise InputError(f"{error}, on {page.url}") from error
        return gold_frame([row for page_rows in rows.values() for row in page_rows])

    def _page_rows(self, url: str, root: Element) -> Iterator[GoldRow]:
        is_object = bool(_evaluate(root, f"boolean({self.is_object})"))
        yield GoldRow(url, is_object)
        for pair in self.pairs if is_object else ():
            for row in [root] if pair.rows_xpath is None else _rows(root, pair.rows_xpath):
                for label, value in _pairs(row, pair):
                    if (label := _FINAL_COLON.sub("", label)) and value:
                        yield GoldRow(url, True, label, value)


def _pairs(row: Element, pair: PairXPaths) -> list[tuple[str, str]]:
    values = _texts(row, pair.value_xpath)
    labels = _texts(row, pair.label_xpath) if pair.label_xpath else [tidy(pair.label or "")]
    if len(labels) <= 1 or not values:
        return [(label, value) for label in labels for value in values]
    if len(labels) != len(values):
        # Pairing them anyway would shift values, and wrong gold is worse than none.
        raise InputError(
            f"gold XPath {pair.label_xpath!r} finds {len(labels)} labels for {len(values)} "
            "values; use rows_xpath to pair them"
        )
    return list(zip(labels, values, strict=True))


def _texts(context: Element, xpath: str) -> list[str]:
    found = _evaluate(context, xpath)
    if not isinstance(found, list):
        found = [_evaluate(context, f"string({xpath})")]
    return [text_of(item) if etree.iselement(item) else tidy(str(item)) for item in found]


def _rows(root: Element, xpath: str) -> list[Element]:
    found = _evaluate(root, xpath)
    if not isinstance(found, list) or not all(map(etree.iselement, found)):
        raise InputError(f"gold rows_xpath {xpath!r} must select elements")
    return found


def _check(name: str, xpath: str) -> None:
    try:
        # Unknown functions and prefixes only show when the expression runs.
        _compiled(xpath)(etree.Element("html"))
    except (etree.XPathError, ValueError) as error:
        raise InputError(f"gold {name}: {xpath!r} is not valid XPath ({error})") from error


def _evaluate(context: Element, xpath: str) -> object:
    try:
        return _compiled(xpath)(context)
    except etree.XPathError as error:
        raise InputError(f"gold XPath {xpath!r} failed ({error})") from error


@lru_cache(maxsize=1024)
def _compiled(xpath: str) -> etree.XPath:
    return etree.XPath(xpath, smart_strings=False)
