"""A wrapper applied to one page, giving its object as a record."""

from __future__ import annotations

from dataclasses import dataclass
from decimal import Decimal
from typing import Any

from extractors.auto.learning import identity_key, signs_of_object
from extractors.auto.observation import Observation, observe
from extractors.auto.pair_rules import MAX_PAIRS_PER_PAGE
from extractors.auto.reading import Fact, Reading, read_object
from extractors.corrections import Corrections
from extractors.document import Document
from extractors.document.links import url_key
from extractors.document.outline import Outline, xpath_of
from extractors.document.text import squash
from extractors.false_pages import false_page
from extractors.sampling import digest, domain_of
from extractors.values.dates import read_date
from extractors.values.quantities import read_quantity
from extractors.wrappers.correcting import add_fields, corrected_fields, is_named, read_added
from extractors.wrappers.fields import CORE_COLUMNS, field_key
from extractors.wrappers.wrapper import Conventions, Rules, Wrapper

# The share of a template's landmarks that a page must have to be of that template.
FIT = 0.6

Record = dict[str, Any]


@dataclass(slots=True)
class Applied:
    """`record` is None if the page shows no object. `remark` then says why, else what was cut.

    `origins` has the XPath and confidence of each fixed column.
    """

    record: Record | None
    remark: str | None = None
    origins: dict[str, tuple[str, float]] | None = None


class Applier:
    """With `decides`, it also judges whether each page is of an object template."""

    def __init__(self, wrapper: Wrapper, corrections: Corrections, decides: bool) -> None:
        self._wrapper, self._corrections, self._decides = wrapper, corrections, decides
        kept = corrected_fields(wrapper.fields, corrections)
        self._fields = {field_key(field.label_source, field.label): field for field in kept}
        dropped = (f for f in wrapper.fields if any(is_named(f, name) for name in corrections.drop))
        self._dropped = {field_key(field.label_source, field.label) for field in dropped}
        self._dropped_labels = {squash(n) for n in corrections.drop if n not in CORE_COLUMNS}
        self._names = {domain: frozenset(rules.names) for domain, rules in wrapper.domains.items()}

    def __call__(self, document: Document) -> Applied:
        rules = self._wrapper.rules_for(document.url)
        if rules is None:
            return Applied(None, "the wrapper has no rules for this page's domain")
        names = self._names.get(domain_of(document.url)) or next(iter(self._names.values()))
        outline = Outline(document, names)
        page = observe(outline, rules.title.keys() | rules.price.keys())
        reading = read_object(page, rules)
        if refusal := self._refusal(page, reading, rules):
            return Applied(None, refusal)
        add_fields(reading, read_added(document, self._corrections.add), rules.conventions)
        for name in self._corrections.drop:
            reading.core.pop(name, None)

        def xpath(place: int | str) -> str:
            return place if isinstance(place, str) else xpath_of(outline.runs[place].node.element)

        record: Record = {"url": page.url, "object_id": _object_id(page, reading, rules)}
        for name in CORE_COLUMNS:
            value = reading.value(name)
            record[name] = Decimal(value) if value and name.endswith("price") else value
        record["pairs"] = [
            {
                "position": position,
                **self._pair(fact, rules.conventions),
                "xpath": xpath(fact.place),
            }
            for position, fact in enumerate(filter(self._is_kept, reading.facts), 1)
        ]
        origins = {name: (xpath(f.place), f.confidence) for name, f in reading.core.items()}
        remark = f"only its first {MAX_PAIRS_PER_PAGE} pairs were kept" if reading.is_cut else None
        return Applied(record, remark, origins)

    def _refusal(self, page: Observation, reading: Reading, rules: Rules) -> str | None:
        if verdict := self._corrections.verdict(page.url):
            return None if verdict[0] else verdict[1]
        signs = signs_of_object(reading)
        if self._decides and fit(page, rules) < FIT:
            return "it is of none of the wrapper's object templates"
        if not signs and (kind := false_page(reading.value("title") or "", page.page_title)):
            return kind
        if rules.usual and signs.isdisjoint(rules.usual):
            return f"unlike the site's objects it has no {' and no '.join(rules.usual)}"
        return None

    def _is_kept(self, fact: Fact) -> bool:
        key = field_key(fact.source, fact.label)
        return key not in self._dropped and key[1] not in self._dropped_labels

    def _pair(self, fact: Fact, conventions: Conventions) -> Record:
        quantity = read_quantity(fact.value, conventions.decimal_sign, conventions.currency)
        number, unit = quantity or (None, None)
        field = self._fields.get(field_key(fact.source, fact.label))
        # A number in another unit would be wrong in a column that has one unit for all.
        is_misfit = field is not None and field.type == "number" and unit != field.unit
        return {
            "section": fact.section,
            "label": fact.label,
            "label_source": fact.source,
            "field": field.field if field and not is_misfit else None,
            "value": fact.value,
            "value_number": None if number is None else float(number),
            "value_unit": unit,
            "value_date": read_date(fact.value, conventions.language, conventions.day_first),
            "confidence": fact.confidence,
        }


def fit(page: Observation, rules: Rules) -> float:
    """The share of landmarks that the page has, for the template that it fits best."""
    shares = (
        len(page.paths.intersection(marks)) / len(marks) for marks in rules.landmarks if marks
    )
    return max(shares, default=1.0 if rules.landmarks else 0.0)


def _object_id(page: Observation, reading: Reading, rules: Rules) -> str:
    key = identity_key(rules.identity, page, reading)
    # The port is left out, so a site that moves between local ports keeps its objects.
    address = url_key(page.url).partition("/")[2]
    return digest(f"{domain_of(page.url)} {key or address}")
