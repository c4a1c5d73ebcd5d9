"""Carrying an old wrapper's columns and object ids over to a relearned one."""

from __future__ import annotations

from collections.abc import Collection
from copy import deepcopy
from dataclasses import replace

import polars as pl

from extractors import frames
from extractors.corrections import Corrections
from extractors.document.text import squash
from extractors.learning.samples.sizes import OBJECT_PAGES
from extractors.options import Options
from extractors.page import PageSet
from extractors.pipeline import Templates
from extractors.sampling import by_domain, find_domain, sample
from extractors.upkeep.findings import PreviousHarvest, RelearnedWrapper
from extractors.upkeep.moved_pages import MAX_MOVED_PAGES, find_moved_pages
from extractors.upkeep.page_shapes import read_shapes
from extractors.upkeep.page_values import (
    SKU,
    TITLE,
    PageValues,
    fill_from_cards,
    read_object_values,
    read_values,
)
from extractors.upkeep.relearning.changes import Change, describe_change, objection, summarise
from extractors.upkeep.relearning.columns import (
    conventions_at,
    keep_columns,
    lasting_fields,
    tidied,
)
from extractors.upkeep.relearning.matching import AGREEMENT, Sample
from extractors.workers.parallel import PageRunner
from extractors.wrappers import Wrapper
from extractors.wrappers.correcting import (
    PRICE_COLUMNS,
    core_value,
    corrected_fields,
    dropped_core,
    shown_names,
)
from extractors.wrappers.fields import (
    CORE_COLUMNS,
    field_key,
)
from extractors.wrappers.wrapper import Field

LIST_PAGES = 12
# The fixed columns that are known by their label.
LABELLED_CORE = ("sku", "gtin", "brand", "availability")
SALARY_KEYS = (field_key("inferred", "salary min"), field_key("inferred", "salary max"))


def carry_over(
    earlier: PreviousHarvest,
    pages: PageSet,
    templates: Templates,
    learned: Wrapper,
    options: Options,
    ended: Collection[str] = (),
    tidy: bool = False,
) -> RelearnedWrapper:
    """`ended` are earlier pages that the user no longer asks for, so they are not missed.

    With `tidy`, the old columns only serve to judge the new wrapper, which keeps its own.
    """
    corrections = options.corrections
    wrapper = deepcopy(learned)
    old_urls = set(earlier.templates.pages.filter("is_object_page")["url"])
    new_urls = set(templates.pages.filter("is_object_page")["url"])
    ruled_out = pages_ruled_out(earlier.templates, templates, corrections) & old_urls
    has_lists = earlier.wrapper.has_lists or wrapper.has_lists
    read_both = _read_both_lists if has_lists else _read_both
    olds, news = read_both(earlier, old_urls - ruled_out, pages, new_urls, wrapper, options)
    before, after = Sample(olds, earlier.wrapper.fields), Sample(news, wrapper.fields)
    before.fields = lasting_fields(before.fields, corrections)
    if _keep_core(earlier.wrapper, wrapper, before, after):
        urls = sample(new_urls, LIST_PAGES) if has_lists else list(news)
        news = read_object_values(pages, urls, wrapper, options)
        fill_from_cards(news, pages, new_urls, wrapper, options)
    if not has_lists:
        _keep_identity(earlier.wrapper, wrapper, pages, olds, news, options)

    unwanted = _unwanted(earlier, ruled_out, before, options)
    wrapper.fields = keep_columns(before, after, unwanted, wrapper, corrections)
    changes = _changes(earlier.wrapper, wrapper, before, Sample(news, wrapper.fields), corrections)

    kept = corrected_fields(wrapper.fields, corrections)
    labelled = {field.field for field in kept if field.label_source == "page"}
    # Pages that the site has dropped say nothing against the wrapper, unless others replace them.
    page_ratio = min(1.0, len(pages.urls) / max(1, len(earlier.pages.urls) - len(ended)))
    expected = round(len(old_urls.difference(ruled_out, ended)) * page_ratio)
    found = round(len(new_urls) * _object_share(news))
    expected = round(expected * _object_share(olds))
    if _methods(earlier.wrapper) != _methods(wrapper) and wrapper.domains:
        judged = [change for change in changes if change["field"] in CORE_COLUMNS]
    else:
        judged = changes if old_urls - ruled_out else []
    judged = _count_salaries_as_prices(judged, _salary_share(news) - _salary_share(olds))
    if tidy:
        wrapper.fields = tidied(wrapper.fields, after.fields, corrections)
        changes = [change for change in changes if change["field"] in CORE_COLUMNS]
        changes += _tidy_changes(before, Sample(news, wrapper.fields), corrections)
    return RelearnedWrapper(
        wrapper,
        frames.of(frames.FIELD_CHANGES, changes),
        summarise(changes),
        objection(judged, labelled, (expected, found)),
    )


def _salary_share(pages_read: dict[str, PageValues]) -> float:
    count = sum(any(key in page.values for key in SALARY_KEYS) for page in pages_read.values())
    return count / max(1, len(pages_read))


def _count_salaries_as_prices(changes: list[Change], gained_share: float) -> list[Change]:
    """An amount that has moved from `price` to the salary columns is not lost."""
    return [
        change | {"coverage_after": change["coverage_after"] + max(0.0, gained_share)}
        if change["field"] in PRICE_COLUMNS
        else change
        for change in changes
    ]


def _object_share(pages_read: dict[str, PageValues]) -> float:
    return (
        sum(page.is_object for page in pages_read.values()) / len(pages_read) if pages_read else 1.0
    )


def _methods(wrapper: Wrapper) -> set[tuple[str, str | None]]:
    return {(r.method.name, r.method.variant) for r in wrapper.domains.values() if r.method}


def pages_ruled_out(before: Templates, today: Templates, corrections: Corrections) -> set[str]:
    """Pages that are no objects today by the user's wish: excluded, or no longer pinned."""

    def said(templates: Templates, words: str) -> set[str]:
        ids = templates.templates.filter(pl.col("reason").str.contains(words))["template_id"]
        is_said = pl.col("reason").str.contains(words) | pl.col("template_id").is_in(list(ids))
        return set(templates.pages.filter(is_said)["url"])

    unpinned = said(before, "pinned by") - set(today.pages.filter("is_object_page")["url"])
    verdicts = {url: corrections.verdict(url) for url in before.pages["url"]}
    by_pattern = {url for url, verdict in verdicts.items() if verdict and not verdict[0]}
    return by_pattern | said(today, "excluded by") | unpinned


def _read_both(
    earlier: PreviousHarvest,
    old_urls: set[str],
    pages: PageSet,
    new_urls: set[str],
    wrapper: Wrapper,
    options: Options,
) -> tuple[dict[str, PageValues], dict[str, PageValues]]:
    """Old and new pages, each read by its own wrapper. Those of one object share today's URL."""
    old_url_of = {url: url for url in old_urls & new_urls}
    if len(old_url_of) < OBJECT_PAGES and (left := sample(old_urls - new_urls, MAX_MOVED_PAGES)):
        came = sample(new_urls - old_urls, MAX_MOVED_PAGES)
        today = read_shapes(PageRunner(pages, options.workers), came)
        old_url_of |= find_moved_pages(today, earlier.pages, left, options.workers)
    chosen = {old_url_of[url]: url for url in sample(old_url_of, OBJECT_PAGES)}
    spare = max(OBJECT_PAGES // 4, OBJECT_PAGES - len(chosen))
    old_chosen = [*chosen, *sample(old_urls - set(old_url_of.values()), spare)]
    new_chosen = [*chosen.values(), *sample(new_urls - old_url_of.keys(), spare)]
    olds = read_values(earlier.pages, old_chosen, earlier.wrapper, options)
    news = read_values(pages, new_chosen, wrapper, options)
    fill_from_cards(olds, earlier.pages, old_urls, earlier.wrapper, options)
    fill_from_cards(news, pages, new_urls, wrapper, options)
    by_sku = {
        sku: url
        for url, page in news.items()
        if url not in old_url_of and (sku := page.squashed(SKU))
    }
    for url, page in olds.items():
        if url not in chosen and (sku := page.squashed(SKU)) in by_sku:
            chosen[url] = by_sku.pop(sku or "")
    return {chosen.get(url, url): page for url, page in olds.items()}, news


def _read_both_lists(
    earlier: PreviousHarvest,
    old_urls: set[str],
    pages: PageSet,
    new_urls: set[str],
    wrapper: Wrapper,
    options: Options,
) -> tuple[dict[str, PageValues], dict[str, PageValues]]:
    """As `_read_both`, for records. One whose key has changed is found by its title."""
    olds = read_object_values(earlier.pages, sample(old_urls, LIST_PAGES), earlier.wrapper, options)
    news = read_object_values(pages, sample(new_urls, LIST_PAGES), wrapper, options)
    by_title = {record.squashed(TITLE): key for key, record in news.items() if key not in olds}
    return {
        key if key in news else by_title.pop(record.squashed(TITLE), key): record
        for key, record in olds.items()
    }, news


def _keep_core(old: Wrapper, wrapper: Wrapper, before: Sample, after: Sample) -> bool:
    """Finds the labels that now have the values of a fixed column. Returns whether any has."""
    labels = {field_key(field.label_source, field.label) for field in after.fields}
    wrapper.stand_ins = {n: x for n, x in old.stand_ins.items() if field_key(*x) in labels}
    for name in LABELLED_CORE:
        was = {url: v.texts[0] for url, v in before.column(name).items() if url in after.pages_read}
        right = {url for url, v in after.column(name).items() if v.texts[0] == was.get(url)}
        gains = []
        for field in after.fields:
            column = after.column(field.field)
            both = was.keys() & column.keys()
            same = {
                url
                for url in both
                if core_value(name, column[url].texts[0], conventions_at(wrapper, url)) == was[url]
            }
            if same and len(same) >= AGREEMENT * len(both) and len(same - right) > len(same) / 2:
                gains.append((len(same - right), field.label_source == "page", field.field, field))
        if gains and (best := max(gains))[0] >= min(3, len(was)):
            wrapper.stand_ins[name] = (best[-1].label_source, best[-1].label)
    core = {field.field: field for field in wrapper.core}
    for name, label in wrapper.stand_ins.items():
        source = next(f for f in after.fields if field_key(*f.labels[0]) == field_key(*label))
        source.hidden = source.hidden if source.is_added else f"repeats {name}"
        filled = after.column(name).keys() | after.column(source.field).keys()
        coverage = round(len(filled) / max(1, len(after.pages_read)), 3)
        core[name] = Field(name, name, "page", "text", None, coverage, source.confidence)
    wrapper.core = [core[name] for name in CORE_COLUMNS if name in core]
    return bool(wrapper.stand_ins)


def _keep_identity(
    old: Wrapper,
    wrapper: Wrapper,
    pages: PageSet,
    olds: dict[str, PageValues],
    news: dict[str, PageValues],
    options: Options,
) -> None:
    """Objects are told apart as before, if that keeps more ids and groups the pages as well."""
    candidate = deepcopy(wrapper)
    for domain, urls in by_domain(news).items():
        if domain not in candidate.domains or (was := find_domain(urls[0], old.domains)) is None:
            continue
        rules, old_rules = candidate.domains[domain], old.domains[was]
        if rules.identity != old_rules.identity:
            rules.identity, rules.ambiguous_keys = old_rules.identity, old_rules.ambiguous_keys
    if candidate == wrapper:
        return
    tried = read_values(pages, list(news), candidate, options)

    def kept(pages_read: dict[str, PageValues]) -> int:
        return sum(
            url in olds and olds[url].identity == x.identity for url, x in pages_read.items()
        )

    def count(pages_read: dict[str, PageValues]) -> int:
        return len({page.identity for page in pages_read.values()})

    is_grouped_as_before = kept(tried) == len(tried)
    if kept(tried) > kept(news) and (count(tried) == count(news) or is_grouped_as_before):
        wrapper.domains = candidate.domains


def _unwanted(
    earlier: PreviousHarvest, ruled_out: set[str], before: Sample, options: Options
) -> set[str]:
    """Old columns that only excluded pages filled, or a selector that the user has taken out."""
    pages_read = read_object_values(
        earlier.pages, sample(ruled_out, OBJECT_PAGES), earlier.wrapper, options
    )
    excluded = Sample(pages_read, earlier.wrapper.fields)
    added = {squash(field.name) for field in options.corrections.add}
    return {
        field.field
        for field in before.fields
        if not before.column(field.field)
        and (excluded.column(field.field) or (field.is_added and squash(field.label) not in added))
    }


def _changes(
    old: Wrapper, new: Wrapper, before: Sample, after: Sample, corrections: Corrections
) -> list[Change]:
    """Under the names that the user sees, and without what they dropped."""
    olds = {field.field: field for field in (*old.core, *before.fields)}
    news = {field.field: field for field in (*new.core, *new.fields)}
    core = [name for name in CORE_COLUMNS if name in olds or name in news]
    names = {name: name for name in core if name not in dropped_core(corrections)}
    names |= shown_names(new.fields, corrections)
    return [
        describe_change(
            shown_name,
            _as_sampled(olds.get(name), before) if name in core else olds.get(name),
            news.get(name),
            before.column(name),
            after.column(name),
        )
        for name, shown_name in names.items()
    ]


def _tidy_changes(before: Sample, after: Sample, corrections: Corrections) -> list[Change]:
    """By the names of the columns, so one that gets a better name is removed and added."""
    olds, news = (
        {names[field.field]: field for field in side.fields if field.field in names}
        for side in (before, after)
        for names in [shown_names(side.fields, corrections)]
    )
    changes = []
    for name in news | olds:
        old, new = olds.get(name), news.get(name)
        was, now = before.column(old.field) if old else {}, after.column(new.field) if new else {}
        change = describe_change(name, old, new, was, now)
        changes.append(change if new else change | {"change": "removed"})
    return changes


def _as_sampled(field: Field | None, pages: Sample) -> Field | None:
    """With its coverage under today's corrections, so that their effect is not the site's."""
    if field is None or not pages.pages_read:
        return field
    return replace(field, coverage=round(len(pages.column(field.field)) / len(pages.pages_read), 3))
