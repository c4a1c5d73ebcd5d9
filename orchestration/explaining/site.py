"""A site's templates, fields, conventions and doubts, and how to mend them."""

from collections.abc import Iterator
from typing import Any

import polars as pl
import tomlkit

from extractors.document.text import squash
from extractors.wrappers.correcting import dropped_fields, shown_names
from extractors.wrappers.fields import RARE
from extractors.wrappers.wrapper import Rules
from orchestration.explaining.blocks import Table
from orchestration.explaining.coverage import column_coverage, describe_coverage, label_coverage
from orchestration.explaining.datasets import explain_choices
from orchestration.explaining.harvested import HarvestedSite
from orchestration.explaining.selectors import explain_selectors
from orchestration.messages.command_line import command_line
from orchestration.settings.file import settings_file

TEMPLATES = 20
DOMAINS = 5
EXAMPLE_URLS = 2
EXAMPLE_CHARACTERS = 40
RARE_FIELDS = 12
# A slot is named by its whole path, of which the end tells most.
SLOT_STEPS = 3


def explain_site(site: HarvestedSite) -> Iterator[str | Table]:
    about_fields = (_fields, explain_selectors, _hidden_fields)
    for section in (_size, _doubts, _templates, _lists, *about_fields, _conventions):
        if blocks := list(section(site)):
            yield from (*blocks, "")
    for name, dataset in site.settings.datasets_of(site.name).items():
        yield from (*explain_choices(site.store, name, dataset), "")
    yield from _mending(site)


def _size(site: HarvestedSite) -> Iterator[str]:
    counts = site.scan("objects").select(pl.col("source_url", "object_id").n_unique())
    object_pages, objects = counts.collect().row(0)
    pages = site.scan("page_templates").select(pl.len()).collect().item()
    yield f"{site.name}: pages {pages:,}, object pages {object_pages:,}, objects {objects:,}"
    if any(rules.compiled and rules.compiled.rules for rules in site.wrapper.domains.values()):
        yield "Read by the compiled rules: {:,}. Weighed: {:,}.".format(*site.readings)
    if not site.store.pointer.current.files:
        yield "This first result is held back, so the tables lack it."


def _doubts(site: HarvestedSite) -> Iterator[str]:
    messages = site.scan("doubts").collect()["message"]
    yield "Doubts" if len(messages) else "No doubts."
    yield from (f"  {message}" for message in messages)


def _templates(site: HarvestedSite) -> Iterator[str]:
    found = site.scan("objects").select(url="source_url", is_found=True).unique()
    members = (
        site.scan("page_templates")
        .join(found, "url", "left")
        .group_by("template_id")
        .agg(
            objects=pl.col("is_found").count(),
            by_pattern=pl.col("reason").count(),
            examples=pl.col("url").sort().head(EXAMPLE_URLS),
        )
    )
    templates = (
        site.scan("templates")
        .join(members, "template_id", maintain_order="left")
        .sort(pl.col("objects") == 0, maintain_order=True)
        .collect()
    )
    yield "Templates"
    for row in templates.head(TEMPLATES).iter_rows(named=True):
        by_pattern = f", decided by a pattern {row['by_pattern']:,}" if row["by_pattern"] else ""
        yield (
            f"  {row['template_id']}: pages {row['page_count']:,}, object pages {row['objects']:,}"
            f"{by_pattern}, confidence {row['confidence']:.2f}"
        )
        yield from (f"      {line}" for line in (row["reason"], *row["examples"]))
    if templates.height > TEMPLATES:
        yield f"  And {templates.height - TEMPLATES:,} more: see the table templates."


def _lists(site: HarvestedSite) -> Iterator[str]:
    for rules in list(site.wrapper.domains.values())[:DOMAINS]:
        if lists := rules.lists:
            for shape in lists.shapes:
                record = shape.kind if shape.has_root else f"run from one {shape.kind} to the next"
                place = "/".join(shape.places[0].split("/")[-SLOT_STEPS:])
                yield f"Records: each {record} in {place}"
            key = "its link" if lists.is_linked else ", ".join(("its title", *lists.key_labels))
            yield f"  A record is known by {key}."
        if rules.cards:
            yield "A page with no price takes that of the record that links to it."


def _fields(site: HarvestedSite) -> Iterator[str | Table]:
    today = column_coverage(site)
    rows = [
        (
            field["field"],
            f"{field['type']} ({field['unit']})" if field["unit"] else field["type"],
            describe_coverage(today[field["field"]], field["coverage"]),
            f"{field['confidence']:.2f}",
            _rule(site, field),
        )
        for field in site.scan("fields").collect().iter_rows(named=True)
    ]
    if rows:
        yield Table(("field", "type", "coverage", "confidence", "rule"), rows)


def _hidden_fields(site: HarvestedSite) -> Iterator[str | Table]:
    fields, corrections = site.wrapper.fields, site.corrections
    shown, dropped = shown_names(fields, corrections), dropped_fields(fields, corrections)
    hidden = [f for f in fields if f.coverage and f.field not in shown and f not in dropped]
    if not hidden:
        return
    firsts = site.scan("pairs").group_by("label_source", "label").agg(pl.col("value").min())
    values = {(source, label): value for source, label, value in firsts.collect().iter_rows()}
    today = label_coverage(site, hidden)
    rows = [
        (
            field.field,
            describe_coverage(today[field.field], field.coverage),
            field.hidden or "not in keep",
            (values.get((field.label_source, field.label)) or "")[:EXAMPLE_CHARACTERS],
        )
        for field in hidden
        if field.hidden != RARE
    ]
    yield "These fields are only in pairs. To give one a column, rename it."
    if rows:
        yield Table(("field", "coverage", "why", "example"), rows)
    if rare := [field.field for field in hidden if field.hidden == RARE]:
        more = f" and {len(rare) - RARE_FIELDS} more" if len(rare) > RARE_FIELDS else ""
        yield f"Nearly empty: {', '.join(rare[:RARE_FIELDS])}{more}"


def _rule(site: HarvestedSite, field: dict[str, Any]) -> str:
    label, source = field["label"], field["label_source"]
    is_addable = field["is_core"] or source == "inferred"
    for added in site.corrections.add:
        if is_addable and squash(added.name) == squash(label):
            rules = (r.examples.get(added.name) for r in site.wrapper.domains.values())
            learned = "".join(f", learned as {known.rule.rule}" for known in rules if known)
            return f"added: {added.rule}{learned}"
    if source == "markup":
        return "markup" if field["is_core"] else f"markup: {label}"
    slots = (_slot(rules, field) for rules in site.wrapper.domains.values())
    slot = next(filter(None, slots), None)
    where = f" in {'/'.join(slot.split('/')[-SLOT_STEPS:])}" if slot else ""
    if field["is_core"]:
        return f"printed{where}"
    return f"label {label!r}{where}" if source == "page" else f"unlabelled{where}"


def _slot(rules: Rules, field: dict[str, Any]) -> str | None:
    label = field["label"]
    if field["label_source"] == "page" and not field["is_core"]:
        slots = (rules.pairs.slots or {}).items()
        paths = (slot.partition(" ")[2] for slot, rule in slots if label in rule.labels)
        return next(paths, None)
    voted = {
        "title": (rules.lists or rules).title,
        "price": rules.price,
        "description": rules.description,
        "image": rules.image,
    }
    if weights := voted.get(label):
        return max(weights, key=weights.__getitem__)
    inferred = () if field["is_core"] else rules.inferred.slots
    return next((rule.path for rule in inferred if rule.name == label), None)


def _conventions(site: HarvestedSite) -> Iterator[Table | str]:
    date_orders = {True: "day first", False: "month first", None: None}
    rows = [
        (domain, c.language, c.decimal_sign, c.currency, date_orders[c.day_first], _identity(rules))
        for domain, rules in site.wrapper.domains.items()
        for c in [rules.conventions]
    ]
    if rows:
        columns = (
            "domain",
            "language",
            "decimal sign",
            "currency if unclear",
            "dates",
            "same object by",
        )
        yield Table(columns, [[cell or "unknown" for cell in row] for row in rows[:DOMAINS]])
    if len(rows) > DOMAINS:
        yield f"And {len(rows) - DOMAINS:,} more domains."


def _identity(rules: Rules) -> str:
    if rules.lists:
        return "link" if rules.lists.is_linked else "title"
    return rules.identity


def _mending(site: HarvestedSite) -> Iterator[str]:
    yield f"To mend it, put what you need of this in {settings_file(site.home)}:"
    yield f"  [sites.{tomlkit.key(site.name).as_string()}.corrections]"
    yield '  pin_examples = ["URL"]          # pages like this one show objects'
    yield '  exclude_patterns = ["/blog/*"]  # these do not; also pin_patterns, exclude_examples'
    yield '  rename = { old = "new" }'
    yield '  drop = ["field", "promo_*"]     # or keep, for only the columns that you list'
    yield '  add.city = { example = "Leeds" }  # a value that some page shows'
    yield '  add.price = { css = ".price" }  # or xpath; a new field, or in place of a wrong one'
    yield f"Then run: {command_line(site.home, 'harvest', site.name, '--no-crawl')}"
    yield f"For one page: {command_line(site.home, 'explain', site.name, 'URL')}"
