"""Reading a few of a site's pages: some to derive selectors from, and the others to check them."""

from __future__ import annotations

import re
from collections.abc import Collection, Iterator, Mapping
from contextlib import suppress
from dataclasses import dataclass
from typing import NamedTuple, cast

from lxml import etree

from extractors.candidates.records.pages import RecordPage
from extractors.corrections import Corrections
from extractors.document import Document, Element, parse
from extractors.errors import InputError
from extractors.learning.selectors.objects import IMAGE, SampledObject, Shown, string_of
from extractors.page import Page, PageSet
from extractors.sampling import digest
from extractors.wrappers import Wrapper
from extractors.wrappers.applying import Applier
from extractors.wrappers.correcting import columns_by_key
from extractors.wrappers.extras.images import read_images
from extractors.wrappers.fields import field_key
from extractors.wrappers.object_values import Chosen
from extractors.wrappers.reader import ReadPage

DETAIL_PAGES, LIST_PAGES = 40, 6
# Pages are added until each half of the sample shows each field this often.
SHOWINGS, MAX_ADDED_PAGES = 2, 20
# Large pages make a smaller sample, so that it takes about as long.
MAX_BYTES, LEAST_DETAIL_PAGES, LEAST_LIST_PAGES = 12_000_000, 16, 4
MAX_RECORDS = 120

# As in `salary min: 3500 EUR`, which no page prints that way.
_RANGE_END = re.compile(r".* (?:min|max): (\d+(?:\.\d+)?)(?: [A-Z]{3})?")


@dataclass
class SampledPage:
    document: Document
    plain: Element
    objects: list[SampledObject]


class Half(NamedTuple):
    pages: list[SampledPage]
    objects: list[SampledObject]


class Sample(NamedTuple):
    """With `needs_decoding`, lxml misreads a page's bytes, which do not name their encoding."""

    deriving: Half
    checking: Half
    needs_decoding: bool


def read_sample(
    pages: PageSet,
    wrapper: Wrapper,
    corrections: Corrections,
    fields_by_url: Mapping[str, Collection[str]],
    is_list: bool,
) -> Sample:
    """The halves share no page, unless there is only one. Then they take its records in turns."""
    urls = _sampled_urls(fields_by_url, LIST_PAGES if is_list else DETAIL_PAGES)
    stored = {page.url: page for page in pages.read(urls)}
    reader = _ObjectReader(wrapper, corrections)
    read: list[SampledPage] = []
    size = 0
    for url in filter(stored.__contains__, urls):
        if size > MAX_BYTES and len(read) >= (LEAST_LIST_PAGES if is_list else LEAST_DETAIL_PAGES):
            break
        size += len(stored[url].body)
        with suppress(InputError):  # a page past a limit
            read.append(reader.read(stored[url], is_list))
    if len(read) == 1:
        deriving, checking = Half(read, read[0].objects[::2]), Half(read, read[0].objects[1::2])
    else:
        deriving, checking = _half(read[::2]), _half(read[1::2])
    is_misread = any(_is_misread(stored[p.document.url], p.plain) for p in read[:2])
    return Sample(_thinned(deriving), _thinned(checking), is_misread)


def _sampled_urls(fields_by_url: Mapping[str, Collection[str]], size: int) -> list[str]:
    """The halves take them in turns. Those for rare fields come last."""
    urls = sorted(fields_by_url, key=digest)
    chosen, others = urls[:size], urls[size:]
    for field in sorted({field for fields in fields_by_url.values() for field in fields}):
        showing = (url for url in others if field in fields_by_url[url] and url not in chosen)
        while len(chosen) < size + min(size, MAX_ADDED_PAGES):
            halves = (chosen[::2], chosen[1::2])
            counts = (sum(field in fields_by_url[url] for url in half) for half in halves)
            if min(counts) >= SHOWINGS or (url := next(showing, None)) is None:
                break
            chosen.append(url)
    return chosen


def _half(pages: list[SampledPage]) -> Half:
    return Half(pages, [found for page in pages for found in page.objects])


def _thinned(half: Half) -> Half:
    return half._replace(objects=half.objects[:: 1 + len(half.objects) // MAX_RECORDS])


def _plain_tree(source: bytes, encoding: str | None) -> Element:
    root = etree.fromstring(source or b" ", etree.HTMLParser(encoding=encoding))
    return etree.Element("html") if root is None else root


def _is_misread(page: Page, plain: Element) -> bool:
    return not page.body.isascii() and string_of(_plain_tree(page.body, None)) != string_of(plain)


class _ObjectReader:
    def __init__(self, wrapper: Wrapper, corrections: Corrections) -> None:
        self._applier = Applier(wrapper, corrections, False, lambda read, _: read)
        self._fields = columns_by_key(wrapper.fields, corrections)

    def read(self, page: Page, is_list: bool) -> SampledPage:
        document = parse(page)
        plain = _plain_tree(document.source, "utf-8")
        objects = (self._records if is_list else self._details)(document, plain)
        return SampledPage(document, plain, list(objects))

    def _details(self, document: Document, plain: Element) -> Iterator[SampledObject]:
        for read in self._applier(document).observed.values():
            columns = self._columns(read)
            yield SampledObject(document, [document.root], plain, read.rules.conventions, columns)

    def _records(self, document: Document, plain: Element) -> Iterator[SampledObject]:
        records = list(self._applier.records(document, anywhere=True))
        twins = _twins(document.root, plain, {str(record.copy.top.tag) for record in records})
        for record in records:
            copy, conventions = record.copy, record.read.rules.conventions
            columns = {
                name: shown._replace(element=_original(shown.element, copy))
                for name, shown in self._columns(record.read).items()
            }
            parts = _parts(copy)
            yield SampledObject(copy.document, parts, twins.get(copy.top), conventions, columns)

    def _columns(self, read: ReadPage) -> dict[str, Shown]:
        columns = {
            name: _shown(chosen, read)._replace(is_amount=name in ("price", "regular_price"))
            for name, chosen in read.values.core.items()
        }
        for fact in read.values.facts:
            if (field := self._fields.get(field_key(fact.source, fact.label))) is None:
                continue
            end = _RANGE_END.fullmatch(f"{fact.label}: {fact.value}")
            if end and fact.source == "inferred":
                columns[field.field] = _shown(fact, read)._replace(values=[end[1]], is_amount=True)
            elif field.field in columns:
                columns[field.field].values.append(fact.value)
            else:
                columns[field.field] = _shown(fact, read)
        columns.pop(IMAGE, None)
        if images := read_images(read):
            # A page may leave out all of an address but its last part.
            name = images[0].partition("?")[0].rstrip("/").rpartition("/")[2]
            columns[IMAGE] = Shown(images[:1], name)
        return columns


def _shown(chosen: Chosen, read: ReadPage) -> Shown:
    element = None
    if isinstance(place := chosen.place, int):
        element = read.outline.runs[place].node.element
    elif place.startswith("/"):
        match read.outline.document.root.xpath(place):
            case [Element() as element, *_]:
                pass
    return Shown([chosen.value], chosen.candidate.value or chosen.value, element, chosen.label)


def _original(element: Element | None, copy: RecordPage) -> Element | None:
    for part in () if element is None else (element, *element.iterancestors()):
        if part in copy.originals:
            twins = zip(part.iter(), copy.originals[part].iter(), strict=True)
            return next(original for copied, original in twins if copied is element)
    return None


def _parts(copy: RecordPage) -> list[Element]:
    copied = set(copy.originals.values())
    parts = [copy.top]
    for sibling in copy.top.itersiblings():
        if not copied.isdisjoint((sibling, *sibling)):  # a row is copied cell by cell
            parts.append(sibling)
        elif string_of(sibling):
            break
    return parts


def _twins(root: Element, plain: Element, tags: Collection[str]) -> dict[Element, Element]:
    """Repairs move elements, but keep their order."""
    in_plain = cast(list[Element], plain.xpath("//*"))
    own = (element for element in root.iter() if element.tag in tags)
    return dict(zip(own, (element for element in in_plain if element.tag in tags), strict=False))
