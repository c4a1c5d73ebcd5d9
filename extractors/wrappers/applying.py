"""A wrapper applied to one page, giving its objects as rows."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from dataclasses import dataclass, field
from decimal import Decimal
from typing import Any, NamedTuple

from extractors.candidates.pairs import MAX_PAIRS_PER_PAGE
from extractors.candidates.variants.variant import MAX_VARIANTS
from extractors.corrections import Corrections
from extractors.document import Document, Element
from extractors.document.outline import xpath_of
from extractors.document.text import headlines
from extractors.methods.base import Extractor
from extractors.sampling import digest, id_domain_of
from extractors.values.dates import read_date
from extractors.values.false_pages import UNRENDERED, false_page, is_placeholder
from extractors.values.quantities import read_quantity
from extractors.wrappers.correcting import (
    add_fields,
    columns_by_key,
    dropped_core,
    dropped_fields,
    fill_from_stand_ins,
    is_dropped_label,
    read_added,
)
from extractors.wrappers.extras.images import read_images
from extractors.wrappers.extras.variants import read_variants
from extractors.wrappers.fields import CORE_COLUMNS, field_key, fields_by_key
from extractors.wrappers.identity import object_key
from extractors.wrappers.identity.marks import Marks, Traits, read_traits
from extractors.wrappers.lists.reading import ReadRecord, read_records
from extractors.wrappers.object_values import Chosen, object_parts
from extractors.wrappers.published import load_method, replace_printed_pairs
from extractors.wrappers.reader import Reader, ReadPage
from extractors.wrappers.wrapper import Conventions, Wrapper

MISFIT = "it is of none of the wrapper's object templates"
NO_RECORDS = "it has no records like those of the site's lists"

# An object as `winnow extract` prints it. `url` is its own address, `source_url` the page read.
ObjectRow = dict[str, Any]


class Origin(NamedTuple):
    xpath: str
    confidence: float
    is_printed: bool


class ExtractedObject(NamedTuple):
    """`origins` says where each fixed column's value came from."""

    row: ObjectRow
    origins: dict[str, Origin]
    traits: Traits


@dataclass(slots=True)
class PageObjects:
    """A detail page gives one object. If a page gives none, `refusal` says why.

    `flaw` names a limit that cut the page, and `loss` one that cut its objects. `marks` tell the
    objects apart. `late_values` are what its repeats add to the records of earlier pages.
    `observed` is what the applier's observer made of each object, by its `url`.
    Of its objects, so many were read by the `compiled` rules and so many `weighed`.
    """

    objects: list[ExtractedObject] = field(default_factory=list)
    refusal: str | None = None
    flaw: str | None = None
    loss: str | None = None
    marks: list[Marks] = field(default_factory=list)
    late_values: list[ObjectRow] = field(default_factory=list)
    observed: dict[str, Any] = field(default_factory=dict)
    compiled: int = 0
    weighed: int = 0

    def count(self, read: ReadPage) -> None:
        self.compiled += read.is_compiled
        self.weighed += not read.is_compiled


def typed_value(column: str, value: str | None) -> Decimal | str | None:
    """A fixed column's value as a row holds it."""
    return Decimal(value) if value and column.endswith("price") else value


class Applier:
    """With `decides`, it also judges whether each page is of an object template.

    `observe` is shown each object while its page is still at hand.
    """

    def __init__(
        self,
        wrapper: Wrapper,
        corrections: Corrections,
        decides: bool,
        observe: Callable[[ReadPage, ObjectRow], object] | None = None,
    ) -> None:
        self.wrapper, self._corrections, self._decides = wrapper, corrections, decides
        self._observe = observe
        self._fields = columns_by_key(wrapper.fields, corrections)
        dropped = dropped_fields(wrapper.fields, corrections)
        self._known = fields_by_key(wrapper.fields)
        self._dropped = {key for key, f in self._known.items() if f in dropped}
        self._dropped_core = dropped_core(corrections)
        # Loaded where they are used, so that workers are sent plain data.
        self._methods: dict[str, Extractor] = {}
        self._readers = {domain: Reader(rules) for domain, rules in wrapper.domains.items()}

    def read(self, document: Document) -> tuple[ReadPage, str | None] | None:
        """All that the whole page says, and why it is no object. None with no rules for pages."""
        domain = self.wrapper.domain_for(document.url)
        if domain is None or self.wrapper.domains[domain].lists:
            return None
        read = self._readers[domain].read(document)
        refusal = self._refusal(read)
        self._complete(read, domain)
        return read, refusal

    def __call__(self, document: Document) -> PageObjects:
        if (domain := self.wrapper.domain_for(document.url)) is None:
            return PageObjects(refusal="the wrapper has no rules for this page's domain")
        must_fit = self._decides and not self._corrections.verdict(document.url)
        if self.wrapper.domains[domain].lists:
            return self._list_objects(document, must_fit)
        if (read := self._readers[domain].read_quickly(document, must_fit)) is None:
            return PageObjects(refusal=MISFIT, flaw=document.known_flaw)
        if refusal := self._refusal(read):
            return PageObjects(refusal=refusal, flaw=document.flaw)
        self._complete(read, domain)
        loss = (
            f"only its first {MAX_PAIRS_PER_PAGE} pairs were kept" if read.values.is_cut else None
        )
        key = object_key(read.page, read.values, read.rules)
        found = self._object(read, document.url, key, xpath_of)
        variants = read_variants(read)
        found.row["variants"] = variants[:MAX_VARIANTS]
        if len(variants) > MAX_VARIANTS:
            loss = loss or f"only its first {MAX_VARIANTS} variants were kept"
        observed = {document.url: self._observe(read, found.row)} if self._observe else {}
        result = PageObjects([found], flaw=document.flaw, loss=loss, observed=observed)
        result.count(read)
        return result

    def records(self, document: Document, anywhere: bool) -> Iterator[ReadRecord]:
        """With `anywhere`, also from a list at a place that the wrapper has not seen."""
        domain = self.wrapper.domain_for(document.url)
        if domain is not None and self.wrapper.domains[domain].lists:
            for record in read_records(document, self._readers[domain], anywhere):
                self._complete(record.read, domain)
                yield record

    def _list_objects(self, document: Document, must_fit: bool) -> PageObjects:
        if (verdict := self._corrections.verdict(document.url)) and not verdict[0]:
            return PageObjects(refusal=verdict[1], flaw=document.flaw)
        result = PageObjects()
        for record in self.records(document, anywhere=not must_fit):
            if not self._corrections.excludes(record.url):
                found = self._object(record.read, record.url, record.key, record.copy.xpath_on_page)
                result.objects.append(found)
                result.count(record.read)
                if self._observe:
                    result.observed[record.url] = self._observe(record.read, found.row)
        if not result.objects:
            result.refusal = false_page(*headlines(document)) or NO_RECORDS
        result.flaw = document.flaw
        return result

    def _object(
        self, read: ReadPage, url: str, key: str, xpath_on_page: Callable[[Element], str]
    ) -> ExtractedObject:
        outline, page, rules, values, _ = read
        for name in self._dropped_core:
            values.core.pop(name, None)

        def xpath(place: int | str) -> str:
            if isinstance(place, int):
                return xpath_on_page(outline.runs[place].node.element)
            if rules.lists and place.startswith("/"):  # it is a path in the record's copy
                match outline.document.root.xpath(place):
                    case [Element() as found, *_]:
                        return xpath_on_page(found)
            return place

        row: ObjectRow = {
            "url": url,
            "source_url": page.url,
            "object_id": digest(f"{id_domain_of(page.url)} {key}"),
        }
        for name in CORE_COLUMNS:
            row[name] = typed_value(name, values.value(name))
        images = read_images(read)
        row["image_url"] = images[0] if images else None
        row["images"] = images
        row["variants"] = []
        row["pairs"] = [
            {
                "position": position,
                **self._pair(fact, rules.conventions),
                "xpath": xpath(fact.place),
            }
            for position, fact in enumerate(filter(self._is_kept, values.facts), 1)
        ]
        origins = {
            name: Origin(xpath(f.place), f.confidence, f.candidate.is_printed)
            for name, f in values.core.items()
        }
        return ExtractedObject(row, origins, read_traits(page, values, bool(rules.lists)))

    def _complete(self, read: ReadPage, domain: str) -> None:
        """Adds what a published method, the stand-ins and the user's selectors find."""
        document, rules, values = read.outline.document, read.rules, read.values
        if rules.method:
            if domain not in self._methods:
                self._methods[domain] = load_method(rules.method)
            replace_printed_pairs(values, self._methods[domain], document)
        fill_from_stand_ins(values, self.wrapper, rules.conventions)
        added = read_added(document, self._corrections.add, rules.examples)
        add_fields(values, added, rules.conventions)

    def _refusal(self, read: ReadPage) -> str | None:
        _, page, rules, values, _ = read
        if verdict := self._corrections.verdict(page.url):
            return None if verdict[0] else verdict[1]
        parts = object_parts(values)
        title = values.value("title") or ""
        if "price" not in parts and is_placeholder(title):
            return UNRENDERED
        if not parts and (kind := false_page(title, page.page_title)):
            return kind
        if not parts and page.embedded.is_blank and not page.embedded.kind:
            return "it shows nothing, and its scripts hold no object"
        if rules.common_parts and parts.isdisjoint(rules.common_parts):
            return f"unlike the site's objects it has no {' and no '.join(rules.common_parts)}"
        return None

    def _is_kept(self, fact: Chosen) -> bool:
        key = field_key(fact.source, fact.label)
        if key in self._known:
            return key not in self._dropped
        return not is_dropped_label(fact.label, self.wrapper.fields, self._corrections)

    def _pair(self, fact: Chosen, conventions: Conventions) -> dict[str, Any]:
        quantity = read_quantity(fact.value, conventions.decimal_sign, conventions.currency)
        number, unit = quantity or (None, None)
        column = self._fields.get(field_key(fact.source, fact.label))
        # A number in another unit would be wrong in a column that has one unit for all.
        is_misfit = column is not None and column.type == "number" and unit != column.unit
        return {
            "section": fact.section,
            "label": fact.label,
            "label_source": fact.source,
            "field": column.field if column and not is_misfit else None,
            "value": fact.value,
            "value_number": None if number is None else float(number),
            "value_unit": unit,
            "value_date": read_date(fact.value, conventions.language, conventions.day_first),
            "confidence": fact.confidence,
        }
