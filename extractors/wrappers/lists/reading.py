"""A list page's records, each with its values, its address and its key."""

from __future__ import annotations

import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from urllib.parse import parse_qsl

from extractors.candidates.candidate import Candidate
from extractors.candidates.page_candidates import PageCandidates, find_candidates
from extractors.candidates.records.pages import RecordCopier, RecordPage
from extractors.candidates.records.positions import mark_positions
from extractors.candidates.records.prices import rescore_amounts
from extractors.candidates.records.titles import link_of, main_link, title_candidates
from extractors.candidates.voting import best
from extractors.document import Document
from extractors.document.links import base_url, resolve, url_key
from extractors.document.outline import Outline
from extractors.document.text import squash
from extractors.sampling import digest
from extractors.tuning import TITLE
from extractors.wrappers.identity import address_key
from extractors.wrappers.lists.locating import MAX_RECORDS, locate_records
from extractors.wrappers.lists.roots import children_at, has_records_class, is_record
from extractors.wrappers.lists.rules import ListRules, ListShape
from extractors.wrappers.object_values import ObjectValues, read_object
from extractors.wrappers.reader import Reader, ReadPage
from extractors.wrappers.wrapper import Rules

KEY_CHARS = 40

# As in `/item/7/ref=search_3`, which says where the link stood.
_PARAMETER_IN_PATH = re.compile(r"/(?:ref|src|source|from|pos)[\w-]*=[^/]*$")


@dataclass
class ReadRecord:
    """`key` is the same wherever in the list the record stands."""

    read: ReadPage
    copy: RecordPage
    url: str
    key: str


def cut_records(
    document: Document, shapes: Sequence[ListShape], anywhere: bool, most: int | None = None
) -> list[RecordPage]:
    records = locate_records(Outline(document), shapes, anywhere)[:most]
    return list(map(RecordCopier(document).of_record, records))


def record_candidates(
    copy: RecordPage, rules: Rules, lists: ListRules
) -> tuple[Outline, PageCandidates, str | None]:
    """With the address that its title, or else most of its links, lead to."""
    outline = Outline(copy.document, frozenset(rules.names))
    title = best(title_candidates(outline), lists.title, 0.0)
    titles = [replace(title, score=max(title.score, 0.0) + TITLE.floor)] if title else []
    page = find_candidates(outline, rules.price, record_titles=titles)
    rescore_amounts(outline, page.amounts)
    return outline, page, _link(outline, title)


def _link(outline: Outline, title: Candidate | None) -> str | None:
    href = title and link_of(outline.runs[title.start].node.around(title.end - 1))
    href = href or main_link(outline)
    link = resolve(base_url(outline.document), href) if href else None
    return None if link and url_key(link) == url_key(outline.document.url) else link


def _readings(
    document: Document, reader: Reader, lists: ListRules, anywhere: bool
) -> Iterator[tuple[ReadPage, RecordPage, str | None]]:
    """Each record with its link."""
    compiled, shapes, copier = reader.rules.compiled, lists.shapes, RecordCopier(document)
    children = (
        list(children_at(document, compiled.containers)) if compiled and compiled.containers else []
    )
    is_any_found = False
    for child in children if len(children) <= MAX_RECORDS else ():
        if (is_likely := has_records_class(child, shapes)) or is_record(child, shapes):
            copy = copier.of_element(child)
            found = _compiled_reading(copy, reader, lists)
            if found or not is_likely or is_record(child, shapes):
                is_any_found = True
                yield found or _weighed_reading(copy, reader.rules, lists)
    for copy in () if is_any_found else cut_records(document, shapes, anywhere):
        yield _compiled_reading(copy, reader, lists) or _weighed_reading(copy, reader.rules, lists)


def _compiled_reading(
    copy: RecordPage, reader: Reader, lists: ListRules
) -> tuple[ReadPage, RecordPage, str | None] | None:
    """It also marks the copy's positions, which the weighing needs too."""
    mark_positions(copy.document.root, lists.positions)
    read = reader.compiled and reader.read_compiled(reader.short_outline(copy.document))
    return (read, copy, _link(read.outline, next(iter(read.page.titles), None))) if read else None


def _weighed_reading(
    copy: RecordPage, rules: Rules, lists: ListRules
) -> tuple[ReadPage, RecordPage, str | None]:
    outline, page, link = record_candidates(copy, rules, lists)
    return ReadPage(outline, page, rules, read_object(page, rules)), copy, link


def read_records(document: Document, reader: Reader, anywhere: bool) -> Iterator[ReadRecord]:
    """A record that stands twice on the page is given once."""
    lists = reader.rules.lists
    assert lists is not None
    readings = _readings(document, reader, lists, anywhere)
    found = [(read, copy, link if lists.is_linked else None) for read, copy, link in readings]
    titles: dict[str, set[str | None]] = defaultdict(set)
    for read, _, link in found:
        titles[link_key(link, lists) if link else ""].add(read.values.value("title"))
    seen: dict[str, set[str]] = defaultdict(set)
    for read, copy, link in found:
        key = link_key(link, lists) if link else ""
        if link and len(titles[key]) == 1:
            if not seen[key]:
                seen[key].add(link)
                yield ReadRecord(read, copy, link, key)
            continue
        # Records that only their whole text tells apart are numbered.
        name, text = fragment_key(read.values, lists.key_labels), _whole_text(read)
        if text not in seen[name]:
            seen[name].add(text)
            if (number := len(seen[name])) > 1:
                name += f"-{number}"
            yield ReadRecord(read, copy, f"{document.url.partition('#')[0]}#{name}", f"#{name}")


def link_key(link: str, lists: ListRules) -> str:
    """The link without the parameters that only say how the reader got there."""
    path = _PARAMETER_IN_PATH.sub("", address_key(link.partition("?")[0]))
    needs_query = not lists.shared_paths or path in lists.shared_paths
    parameters = lists.link_parameters if needs_query else ()
    query = [f"{k}={v}" for k, v in sorted(parse_qsl(link.partition("?")[2])) if k in parameters]
    return f"{path}?{'&'.join(query)}" if query else path


def fragment_key(values: ObjectValues, labels: Sequence[str]) -> str:
    """The title's words, so that people can read it, and a digest of all that tells it apart."""
    title = values.value("title") or ""
    parts = [squash(title), *(squash(labelled_text(values, label)) for label in labels)]
    slug = "-".join(re.findall(r"[a-z0-9]+", title.lower()))[:KEY_CHARS].rstrip("-")
    return f"{slug}-{digest(' '.join(parts))[:10]}".lstrip("-")


def labelled_text(values: ObjectValues, label: str) -> str:
    return " ".join(fact.value for fact in values.facts if fact.label == label)


def _whole_text(read: ReadPage) -> str:
    return read.outline.text(0, len(read.outline.runs))
