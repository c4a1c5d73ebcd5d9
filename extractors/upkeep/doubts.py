"""Signs that a site's result is wrong, which need no gold."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass, field

import polars as pl

from extractors import frames
from extractors.corrections import AddedField, Corrections
from extractors.document.selectors import matches
from extractors.wrappers import Wrapper
from extractors.wrappers.compiled.rules import Readings
from extractors.wrappers.correcting import dropped_core, idle_field_corrections, named
from extractors.wrappers.fields import MAX_COLUMNS, RARE, column_name

# Below these confidences a template's verdict, or a price, is little more than a guess.
MIN_TEMPLATE_CONFIDENCE = 0.65
MIN_PRICE_CONFIDENCE = 0.45
# The confidence of a template that could show objects, but lost to a better one.
RUNNER_UP_CONFIDENCE = 0.5
# A flaw is reported when it affects this share of the objects.
NOTABLE_SHARE = 0.25
# With fewer pages than this, equal values or a second template may be chance.
ENOUGH_PAGES = 10
# A rise by this much in the share of weighed objects is more than the luck of a sample.
DRIFT = 0.4

NO_OBJECTS = "no_objects"

Doubt = tuple[str, str]


@dataclass(frozen=True)
class SiteResult:
    """`labelled` counts objects with a printed label; `refused`, chosen pages with no object.

    `disputes` are the pairs that say why a column was left empty, with their `url` and `value`.
    """

    templates: pl.DataFrame
    pages: pl.DataFrame
    objects: pl.DataFrame
    labelled: int
    refused: int
    wrapper: Wrapper
    corrections: Corrections
    disputes: pl.DataFrame = field(default_factory=frames.PAIRS.to_frame)
    readings: Readings = field(default_factory=Readings)

    @property
    def object_pages(self) -> int:
        return self.objects["source_url"].n_unique()


def find_doubts(result: SiteResult) -> pl.DataFrame:
    checks = (_templates, _titles, _prices, _facts) if result.objects.height else (_no_objects,)
    always = (_disputes, _refusals, _drift, _corrections)
    doubts = [doubt for check in (*checks, *always) for doubt in check(result)]
    return pl.DataFrame(doubts, frames.DOUBTS, orient="row")


def _no_objects(result: SiteResult) -> Iterator[Doubt]:
    yield NO_OBJECTS, f"no objects: no page shows one thing ({result.pages.height:,} read)"


def _templates(result: SiteResult) -> Iterator[Doubt]:
    # A page with a reason of its own was decided by the user's pattern.
    undecided = result.pages.filter(pl.col("reason").is_null()).group_by("template_id").len()
    unsure = (
        result.templates.filter(pl.col("confidence") < MIN_TEMPLATE_CONFIDENCE)
        .join(undecided, "template_id")
        .sort("len", "template_id", descending=[True, False])
    )
    notable = NOTABLE_SHARE * result.object_pages
    chosen = unsure.filter("is_object_template")
    if (count := chosen["len"].sum()) >= notable:
        pages = f"{count:,} of the pages, such as template {chosen['template_id'][0]},"
        yield "weak_template", f"little evidence says that {pages} show objects"
    rivals = unsure.filter(
        ~pl.col("is_object_template"),
        pl.col("confidence") <= RUNNER_UP_CONFIDENCE,
        pl.col("len") >= max(notable, ENOUGH_PAGES),
    )
    for template_id, pages in rivals.select("template_id", "len").iter_rows():
        yield (
            "rival_template",
            f"template {template_id} ({pages:,} pages) was left out, but may show objects too",
        )


def _titles(result: SiteResult) -> Iterator[Doubt]:
    if "title" in dropped_core(result.corrections):
        return
    titles = result.objects.unique("object_id", maintain_order=True)["title"]
    if titles.null_count() >= NOTABLE_SHARE * len(titles):
        yield "missing_titles", f"no title for {titles.null_count():,} of {len(titles):,} objects"
    elif _is_mostly_one_value(titles):
        yield "same_title", f"most objects have the same title: {titles.drop_nulls().mode()[0]:.80}"


def _prices(result: SiteResult) -> Iterator[Doubt]:
    prices = result.objects.unique("object_id", maintain_order=True)["price"]
    missing = prices.null_count()
    if missing == len(prices):
        return
    if NOTABLE_SHARE <= missing / len(prices) <= 1 - NOTABLE_SHARE:
        yield "patchy_price", f"no price for {missing:,} of {len(prices):,} objects"
    elif len(prices) >= ENOUGH_PAGES and not missing and prices.n_unique() == 1:
        yield "same_price", "every object has the same price"
    for price in named(result.wrapper.core, "price"):
        if price.confidence < MIN_PRICE_CONFIDENCE and price.coverage >= NOTABLE_SHARE:
            yield "weak_price", f"the price has a confidence of only {price.confidence:.2f}"


def _is_mostly_one_value(values: pl.Series) -> bool:
    commonest = values.drop_nulls().unique_counts().sort(descending=True).head(1).sum()
    return len(values) >= ENOUGH_PAGES and 2 * commonest > len(values)


def _facts(result: SiteResult) -> Iterator[Doubt]:
    informative = max(result.labelled, result.objects["price"].count())
    if informative < NOTABLE_SHARE * result.objects.height and not result.corrections.add:
        yield "no_facts", "most objects have neither a price nor a labelled fact"
    filled = [field for field in result.wrapper.fields if field.coverage > 0]
    # Once fields are too rare for a column, the still rarer ones are not missed.
    if len(filled) >= MAX_COLUMNS and all(field.hidden != RARE for field in filled):
        yield (
            "many_fields",
            f"the limit of {MAX_COLUMNS} columns is reached: see pairs for the rest",
        )


def _disputes(result: SiteResult) -> Iterator[Doubt]:
    parts = pl.col("value").str.splitn(": ", 2).struct.rename_fields(["column", "reason"])
    disputes = result.disputes.select("url", parts).unnest("value").sort("column", "url")
    for (column,), its in disputes.group_by("column", maintain_order=True):
        # A list or a correction may have filled the gap.
        empty = result.objects.filter(pl.col(column).is_null())
        if (its := its.join(empty, "url", "semi", maintain_order="left")).is_empty():
            continue
        objects = f"{its.height:,} of {result.objects.height:,} objects"
        yield (
            "disputed_value",
            f"no {column} for {objects}, such as {its['url'][0]}: {its['reason'][0]}",
        )


def _refusals(result: SiteResult) -> Iterator[Doubt]:
    chosen = result.object_pages + result.refused
    if result.refused and result.refused >= NOTABLE_SHARE * chosen:
        yield (
            "refused_pages",
            f"no object on {result.refused:,} of the {chosen:,} chosen pages: see pages.reason",
        )


def _drift(result: SiteResult) -> Iterator[Doubt]:
    compiled, weighed = result.readings
    shares = [r.compiled.share if r.compiled else 0.0 for r in result.wrapper.domains.values()]
    if weighed < ENOUGH_PAGES or not shares:
        return
    before, now = 1 - min(shares), weighed / (compiled + weighed)
    if now >= before + DRIFT:
        yield (
            "changing_template",
            f"{now:.0%} of the objects no longer fit the compiled rules, against {before:.0%} "
            "when they were learned: the site may be changing",
        )


def _corrections(result: SiteResult) -> Iterator[Doubt]:
    corrections, wrapper = result.corrections, result.wrapper
    lines = [
        f"corrections.{key}: no page matches {pattern!r}"
        for key, patterns in (
            ("pin_patterns", corrections.pin_patterns),
            ("exclude_patterns", corrections.exclude_patterns),
        )
        for pattern in patterns
        if not any(matches(pattern, url) for url in result.pages["url"])
    ]
    if result.objects.height:
        lines += idle_field_corrections(wrapper, corrections)
        lines += filter(None, (_idle_addition(added, wrapper) for added in corrections.add))
    return (("idle_correction", line) for line in lines)


def _idle_addition(added: AddedField, wrapper: Wrapper) -> str | None:
    if added.example and not any(added.name in r.examples for r in wrapper.domains.values()):
        return f"corrections.add: no object shows {added.example!r}, the example of {added.name}"
    found = (*named(wrapper.core, column_name(added.name)), *named(wrapper.fields, added.name))
    if any(field.coverage for field in found):
        return None
    rule = repr(added.rule) if added.rule == added.selector else added.rule
    return f"corrections.add: {rule} gives no {added.name} on the pages learned from"
