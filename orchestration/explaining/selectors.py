"""A selector for each column, whole and on one line, so that it can be pasted."""

from collections.abc import Iterator

import polars as pl
from rich.cells import cell_len

from extractors.learning.selectors import Checked, Selectors, derive_selectors
from extractors.sampling import by_domain
from extractors.wrappers.fields import CORE_COLUMNS
from orchestration.explaining.harvested import HarvestedSite

DOMAINS = 3
# A selector that is wrong more often than right would only mislead.
LEAST_SHARE = 0.5


def explain_selectors(site: HarvestedSite) -> Iterator[str]:
    fields_by_url = _fields_by_url(site)
    domains = sorted(by_domain(fields_by_url).items(), key=lambda entry: -len(entry[1]))
    for domain, urls in domains[:DOMAINS]:
        its_fields = {url: fields_by_url[url] for url in urls}
        selectors = derive_selectors(site.pages, site.wrapper, site.corrections, its_fields)
        yield from selector_lines(selectors, f" of {domain}" * (len(domains) > 1))
    if len(domains) > DOMAINS:
        yield f"Selectors are shown for the {DOMAINS} largest of {len(domains):,} domains."


def _fields_by_url(site: HarvestedSite) -> dict[str, list[str]]:
    named = (pl.when(pl.col(name).is_not_null()).then(pl.lit(name)) for name in CORE_COLUMNS)
    fixed = site.scan("objects").select("source_url", field=pl.concat_list(named)).explode("field")
    fields = site.scan("pairs").select("source_url", "field")
    filled = pl.concat([fixed, fields]).group_by("source_url")
    return dict(filled.agg(pl.col("field").drop_nulls().unique()).collect().iter_rows())


def selector_lines(selectors: Selectors, of_domain: str = "") -> Iterator[str]:
    if not selectors.checked_objects:
        yield f"No selectors{of_domain}: there are too few objects to check one."
        return
    yield f"Selectors{of_domain}, and how often each gives Winnow's value on other sampled objects"
    named = list(selectors.columns.items())
    if selectors.records:
        named.insert(0, ("(records)", selectors.records))
    width = max((cell_len(name) for name, _ in named), default=0)
    for name, checked in named:
        first, *others = _lines(checked)
        yield f"  {name}:{' ' * (width - cell_len(name))} {first}"
        yield from (f"  {' ' * width}  {line}" for line in others)
    if selectors.records:
        yield "  The columns' XPaths start at a record."
    if selectors.records and selectors.is_one_page:
        yield "  There is one page, so the records' XPath was checked where it was derived."
    if selectors.needs_decoding:
        yield "  Give lxml these pages as decoded text: it guesses their bytes' encoding wrongly."
    yield "  As a correction: add.NAME = { xpath = '''XPATH''' }, and likewise the other keys."


def _lines(checked: Checked) -> list[str]:
    rule, agreeing, compared = checked
    if not compared:
        return ["no selector: too few sampled pages show it to check one"]
    if rule is None or agreeing < LEAST_SHARE * compared:
        return ["no selector gives its values"]
    share = f"{100 * agreeing // compared:>3}% of {compared:<3}"
    keys = {"xpath": rule.xpath, "jsonpath": rule.jsonpath, "regex": rule.regex, "type": rule.type}
    parts = [f"{key:<8}  {text}" for key, text in keys.items() if text]
    return [f"{' ' * len(share) if n else share}  {part}" for n, part in enumerate(parts)]
