"""Learning to read a list's records. Each record stands for a page, so one page is enough."""

from __future__ import annotations

import re
from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import replace
from functools import partial
from itertools import groupby
from urllib.parse import parse_qsl

from extractors.candidates.page_candidates import PageCandidates
from extractors.candidates.pairs import PairRule
from extractors.candidates.records.pages import COLUMN, HEADED_CELL, RecordPage
from extractors.candidates.records.positions import POSITION, learn_positions, mark_positions
from extractors.candidates.records.titles import learn_title_slots, title_candidates
from extractors.corrections import AddedField
from extractors.document import Document, Element
from extractors.document.outline import Outline
from extractors.document.text import squash
from extractors.errors import InputError
from extractors.learning.compiling.compiler import compile_rules
from extractors.learning.compiling.traces import Sampled, trace_of
from extractors.learning.examples.choosing import learn_examples, read_documents
from extractors.learning.rules import learn_rules
from extractors.learning.tidying.clues import note_clues
from extractors.page import PageSet
from extractors.sampling import sample
from extractors.tuning import Confidence
from extractors.values.money import find_money
from extractors.values.stock import read_stock
from extractors.wrappers.correcting import add_fields, read_added
from extractors.wrappers.lists.locating import locate_records
from extractors.wrappers.lists.reading import (
    cut_records,
    fragment_key,
    labelled_text,
    link_key,
    record_candidates,
)
from extractors.wrappers.lists.roots import children_at, containers_xpath, is_record
from extractors.wrappers.lists.rules import ListRules, ListShape
from extractors.wrappers.object_values import ObjectValues, read_object
from extractors.wrappers.wrapper import ExampleRule, Rules

SAMPLE_PAGES = 12
SAMPLE_RECORDS = 400
MAX_KEY_LABELS = 3
# Links are the records' own if they tell this share of the different titles apart.
OWN_LINK_SHARE = 0.7

_NUMBERED_CLASS = re.compile(r"\d{3}")
_POSITION_PARAMETER = re.compile(r"(?:pos|position|rank|index|idx|offset|page|order|sr|i|n)", re.I)


def learn_list_rules(
    pages: PageSet,
    domain: str,
    urls: Sequence[str],
    shapes: list[ListShape],
    added: Sequence[AddedField] = (),
    known: Mapping[str, ExampleRule] | None = None,
) -> tuple[Rules, list[ObjectValues]]:
    """The rules, and the sampled records as they read them. `known` rules came from examples."""
    copies = list(_sample_records(pages, urls, shapes))
    roots = [copy.document.root for copy in copies]
    lists = ListRules(shapes, positions=learn_positions(roots))
    for root in roots:
        mark_positions(root, lists.positions)
    names = _stable_names(roots)
    outlines = (Outline(copy.document, frozenset(names)) for copy in copies)
    lists.title = learn_title_slots([title_candidates(outline) for outline in outlines])
    records, links, traces = [], [], []
    for copy in copies:
        outline, record, link = record_candidates(copy, Rules(names=names), lists)
        note_clues(outline, record)
        records.append(record)
        links.append(link)
        traces.append(trace_of(outline, record))
    rules = learn_rules(domain, [records], [], names, _headed_slots(records))
    rules.lists, rules.title, rules.landmarks, rules.common_parts = lists, {}, [], []
    rules.identity, rules.ambiguous_keys = "url", []
    objects = [read_object(record, rules) for record in records]
    sampled, documents = list(map(Sampled, records, objects, traces)), [c.document for c in copies]
    rules.compiled = compile_rules([sampled], [], rules, lambda work: map(work, documents))
    if rules.compiled and all(shape.has_root for shape in shapes):
        rules.compiled.containers = _containers(copies, shapes)
    _learn_links(lists, links, objects)
    lists.key_labels = _key_labels(objects)
    rules.examples = learn_examples(
        partial(_record_documents, pages, shapes), urls, added, known or {}
    )
    for copy, values in zip(copies, objects, strict=True):
        add_fields(values, read_added(copy.document, added, rules.examples), rules.conventions)
    return rules, objects


def _containers(copies: Sequence[RecordPage], shapes: list[ListShape]) -> str | None:
    """Their XPath, if it leads to just the records that the sampled pages have."""
    xpath = containers_xpath(copy.top for copy in copies)
    for root, _ in groupby(copies, lambda copy: copy.top.getroottree().getroot()):
        document = Document.of_tree("", root)
        records = [
            r.root and r.root.element for r in locate_records(Outline(document), shapes, True)
        ]
        if [e for e in children_at(document, xpath) if is_record(e, shapes)] != records:
            return None
    return xpath


def _sample_records(
    pages: PageSet, urls: Sequence[str], shapes: list[ListShape]
) -> Iterator[RecordPage]:
    chosen = sample(urls, SAMPLE_PAGES)
    return _records_at(pages, shapes, chosen, SAMPLE_RECORDS // len(chosen))


def _records_at(
    pages: PageSet, shapes: list[ListShape], urls: Iterable[str], most: int | None = None
) -> Iterator[RecordPage]:
    for document in read_documents(pages, urls):
        try:
            yield from cut_records(document, shapes, True, most)
        except InputError:
            continue  # extraction reports it


def _record_documents(
    pages: PageSet, shapes: list[ListShape], urls: Iterable[str]
) -> Iterator[Document]:
    return (copy.document for copy in _records_at(pages, shapes, urls))


def _stable_names(roots: Sequence[Element]) -> list[str]:
    """The classes that recur and tell a record's fields apart.

    Those of a block that holds most of the record do not, and often change with a sale or a badge.
    """
    counts: Counter[str] = Counter()
    shared: Counter[str] = Counter()
    for root in roots:
        elements, most = list(root.iter()), max(2, _count_texts(root) / 2)
        counts.update({name for e in elements if _count_texts(e) <= most for name in _classes(e)})
        shared.update({name for element in elements for name in _shared_by_unlike(element)})
    needed = min(2, len(roots))
    names = {
        name
        for name, count in counts.items()
        if count >= needed and 2 * shared[name] <= count and not _NUMBERED_CLASS.search(name)
    }
    names |= {name for name in counts if name.startswith((COLUMN, POSITION, HEADED_CELL))}
    return sorted(f".{name}" for name in names)


def _count_texts(element: Element) -> int:
    return sum(not text.isspace() for text in element.itertext())


def _classes(element: Element) -> list[str]:
    return element.get("class", "").split()


def _shared_by_unlike(parent: Element) -> Iterator[str]:
    """As `fact` is by `fact area` and `fact rooms`."""
    for _, neighbours in groupby(filter(None, map(_classes, parent)), key=lambda names: names[0]):
        sets = [frozenset(names) for names in neighbours]
        if len(set(sets)) == len(sets) > 1:
            yield from frozenset.intersection(*sets)


def _headed_slots(records: Sequence[PageCandidates]) -> dict[str, PairRule]:
    """A column's head labels its cells, however little they vary."""
    labels = defaultdict(set)
    for proposal in (proposal for record in records for proposal in record.proposals):
        if proposal.layout in ("beside", "colon") and proposal.slot.endswith(" div/dl/dt"):
            labels[proposal.slot].add(proposal.label)
    return {slot: PairRule(Confidence.HIGHEST, sorted(its)) for slot, its in labels.items()}


def _learn_links(
    lists: ListRules, links: Sequence[str | None], objects: Sequence[ObjectValues]
) -> None:
    """Keeps the fewest parameters with which the links tell as many records apart as with all."""
    linked = [(link, _signature(o)) for link, o in zip(links, objects, strict=True) if link]

    def told_apart(parameters: Sequence[str]) -> int:
        trial = replace(lists, link_parameters=list(parameters))
        return len(set({own: link_key(link, trial) for link, own in linked}.values()))

    paths = Counter({own: link_key(link, lists) for link, own in linked}.values())
    shared = {path: count for path, count in paths.items() if count > 1}
    if 2 * sum(shared.values()) < paths.total():  # as with a redirect for advertised records
        lists.shared_paths = sorted(shared)

    names = dict.fromkeys(k for link, _ in linked for k, _ in parse_qsl(link.partition("?")[2]))
    ranked = sorted(names, key=lambda name: bool(_POSITION_PARAMETER.fullmatch(name)))
    lists.link_parameters = _fewest(ranked, told_apart, len(ranked))
    titles = {values.value("title") for values in objects}
    lists.is_linked = told_apart(lists.link_parameters) >= OWN_LINK_SHARE * len(titles)


def _signature(values: ObjectValues) -> tuple[str | None, ...]:
    return *map(values.value, ("title", "price", "sku")), labelled_text(values, "image")


def _key_labels(objects: Sequence[ObjectValues]) -> list[str]:
    """The labels that tell records of one title apart, if their values are likely to last."""
    texts: dict[str, list[str]] = defaultdict(list)
    for fact in (fact for values in objects for fact in values.facts):
        texts[fact.label].append(fact.value)
    lasting = [label for label, its in texts.items() if not any(map(_is_price_or_stock, its))]
    # A bare number may be a rank or a count, so it comes last.
    lasting.sort(key=lambda label: all(squash(text).isdecimal() for text in texts[label]))
    distinct = list({_words_of(values): values for values in objects}.values())

    def told_apart(labels: Sequence[str]) -> int:
        return len({fragment_key(values, labels) for values in distinct})

    return _fewest(lasting, told_apart, MAX_KEY_LABELS)


def _words_of(values: ObjectValues) -> tuple[str | None, ...]:
    return values.value("title"), *(fact.value for fact in values.facts)


def _is_price_or_stock(text: str) -> bool:
    return any(find_money(text)) or read_stock(text) is not None


def _fewest(ranked: Sequence[str], told_apart: Callable[[list[str]], int], most: int) -> list[str]:
    """Takes each name that tells more apart, in order, and then drops those not needed."""
    kept: list[str] = []
    for name in ranked:
        if len(kept) < most and told_apart([*kept, name]) > told_apart(kept):
            kept.append(name)
    for name in list(kept):
        if told_apart(rest := [other for other in kept if other != name]) == told_apart(kept):
            kept = rest
    return kept
