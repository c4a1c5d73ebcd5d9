"""Sorting all of a site's pages into clusters: fit on a sample, then place the rest."""

from __future__ import annotations

import re
from collections import Counter, defaultdict
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import partial
from itertools import chain
from typing import Any, NamedTuple, TypeVar

from lxml import etree

from extractors.clustering.base import Clusterer
from extractors.document import Document
from extractors.document.places import TEST_IDS, test_anchor
from extractors.document.text import headlines
from extractors.sampling import LARGE_DOMAIN, sample
from extractors.templates.unparsed import SourceClasses, UnparsedPlacer, source_classes
from extractors.workers.parallel import PageRunner

T = TypeVar("T")

SAMPLE_PAGES = 300
# A large domain stops at this sample if at most this share of it is like no other sampled page.
SMALLER_SAMPLE, LONER_SHARE = 100, 0.05
NAMING_PAGES = 6
# Pages that fit no cluster are sampled again, this many times in all; the rest share one cluster.
ROUNDS = 5
# The share of a cluster's pages that an id or class must stand on to be part of its template.
STABLE_SHARE = 0.3

_CLASSES = etree.XPath("/descendant::*/@class", smart_strings=False)
_HEADLINE = re.compile(
    rb"<[hH]1\b(?:(?!<[hH]1\b).){0,4000}?</[hH]1>|<(?:title|TITLE)\b[^<]*</\w+>", re.S
)
_TEST_ID_IN_SOURCE = re.compile("|".join(f"{name}=" for name in TEST_IDS).encode())
_WITH_TEST_ID = etree.XPath(f"/descendant::*[{' or '.join(f'@{name}' for name in TEST_IDS)}]")
_IDS = etree.XPath("/descendant::*/@id", smart_strings=False)


@dataclass(slots=True)
class PageSummary:
    """What is kept of every page once it has been placed."""

    heading: str
    page_title: str
    encoding: str
    flaw: str | None


@dataclass
class Grouping:
    """`names` are the ids, test ids and classes that belong to templates, not to pages."""

    clusters: list[list[str]] = field(default_factory=list)
    summaries: dict[str, PageSummary] = field(default_factory=dict)
    names: set[str] = field(default_factory=set)


def group_pages(
    runner: PageRunner, urls: Sequence[str], make_clusterer: Callable[[], Clusterer[Any]]
) -> Grouping:
    grouping = Grouping()
    unreadable: list[str] = []
    for _ in range(ROUNDS):
        if urls:
            urls = _one_round(runner, urls, make_clusterer(), grouping, unreadable)
    grouping.clusters += [list(rest) for rest in (urls, unreadable) if rest]
    return grouping


def _one_round(
    runner: PageRunner,
    urls: Sequence[str],
    clusterer: Clusterer[Any],
    grouping: Grouping,
    unreadable: list[str],
) -> list[str]:
    """Returns the pages that fit none of this round's clusters."""

    def read(
        work: Callable[[Document], tuple[PageSummary, T]], wanted: Sequence[str]
    ) -> dict[str, T]:
        results = {}
        for outcome in runner.map(work, wanted):
            if outcome.result is None:
                unreadable.append(outcome.url)
                grouping.summaries[outcome.url] = PageSummary("", "", "", outcome.failure)
            else:
                grouping.summaries[outcome.url], results[outcome.url] = outcome.result
        return results

    describe = partial(_describe, clusterer)
    described: dict[str, _Described] = {}
    rest = set(urls)
    # Only a clusterer that places pages unparsed gains by a smaller sample.
    may_stop = len(urls) >= LARGE_DOMAIN and clusterer.clusters_by_classes
    for size in (SMALLER_SAMPLE, SAMPLE_PAGES)[not may_stop :]:
        chosen = [url for url in sample(urls, size) if url in rest]
        described = dict(sorted((described | read(describe, chosen)).items()))
        rest.difference_update(chosen)
        if described:
            clusterer.fit([page.description for page in described.values()])
            loners = sum(count == 1 for count in Counter(clusterer.labels).values())
            if loners <= LONER_SHARE * len(described):
                break
    if not described:
        return sorted(rest)
    members: dict[int, list[str]] = defaultdict(list)
    for url, label in zip(described, clusterer.labels, strict=True):
        members[label].append(url)
    placer = UnparsedPlacer(
        {n: [m for url in its if (m := described[url].classes)] for n, its in members.items()}
        if clusterer.clusters_by_classes
        else {}
    )
    misfits: list[str] = []
    for url, placed in read(partial(_place, clusterer, placer), sorted(rest)).items():
        (misfits if placed is None else members[placed]).append(url)
    if size == SMALLER_SAMPLE:
        # A small cluster has too few sampled pages to tell its names. Those come first.
        firsts = (url for cluster in members.values() for url in cluster[:NAMING_PAGES])
        for outcome in runner.map(describe, [url for url in firsts if url not in described]):
            if outcome.result:
                described[outcome.url] = outcome.result[1]
    for cluster in [*members.values(), described]:
        grouping.names |= _stable_names([url for url in cluster if url in described], described)
    grouping.clusters += [sorted(cluster) for cluster in members.values()]
    return misfits


def _stable_names(urls: Sequence[str], described: Mapping[str, _Described]) -> set[str]:
    # Like an id, a test id anchors paths only if it names one element of a page.
    repeated = {name for page in described.values() for name in page.repeated_test_ids}
    counts = Counter(chain.from_iterable(described[url].names for url in urls))
    enough = max(min(3, len(described)), STABLE_SHARE * len(urls))
    return {name for name, count in counts.items() if count >= enough} - repeated


def summary_of(document: Document) -> PageSummary:
    return PageSummary(*headlines(document), document.encoding, document.flaw)


class _Described(NamedTuple):
    description: Any
    names: set[str]
    repeated_test_ids: set[str]
    classes: SourceClasses | None


def _describe(clusterer: Clusterer[Any], document: Document) -> tuple[PageSummary, _Described]:
    names = {f".{name}" for classes in set(_CLASSES(document.root)) for name in classes.split()}
    names.update(f"#{name}" for name in _IDS(document.root))
    test_ids = _test_ids(document)
    names.update(test_ids)
    repeated = {name for name, count in test_ids.items() if count > 1}
    classes = source_classes(document.source) if clusterer.clusters_by_classes else None
    return summary_of(document), _Described(clusterer.describe(document), names, repeated, classes)


def _test_ids(document: Document) -> Counter[str]:
    if not _TEST_ID_IN_SOURCE.search(document.source):
        return Counter()
    return Counter(filter(None, map(test_anchor, _WITH_TEST_ID(document.root))))


def _place(
    clusterer: Clusterer[Any], placer: UnparsedPlacer, document: Document
) -> tuple[PageSummary, int | None]:
    if (label := placer.place(document.source)) is None:
        return summary_of(document), clusterer.predict(clusterer.describe(document))
    excerpt = replace(document, source=b"".join(_HEADLINE.findall(document.source)))
    return PageSummary(*headlines(excerpt), document.encoding, document.known_flaw), label
