"""Sorting all of a site's pages into clusters: fit on a sample, then place the rest."""

from __future__ import annotations

import re
from collections import Counter, defaultdict
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field, replace
from functools import partial
from typing import Any, NamedTuple, TypeVar

from lxml import etree

from extractors.clustering.base import Clusterer
from extractors.document import Document
from extractors.document.places import TEST_IDS, test_anchor
from extractors.document.text import headlines
from extractors.sampling import sample
from extractors.templates.unparsed import SourceClasses, UnparsedPlacer, source_classes
from extractors.workers.parallel import PageRunner

T = TypeVar("T")

SAMPLE_PAGES = 300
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

    chosen = sample(urls, SAMPLE_PAGES)
    described = read(partial(_describe, clusterer), chosen)
    rest = sorted(set(urls) - set(chosen))
    if not described:
        return rest
    clusterer.fit([page.description for page in described.values()])
    members: dict[int, list[str]] = defaultdict(list)
    for url, label in zip(described, clusterer.labels, strict=True):
        members[label].append(url)
    # Like an id, a test id anchors paths only if it names one element of a page.
    repeated = {name for page in described.values() for name in page.repeated_test_ids}
    for cluster in [*members.values(), list(described)]:
        counts = Counter(name for url in cluster for name in described[url].names - repeated)
        enough = max(min(3, len(described)), STABLE_SHARE * len(cluster))
        grouping.names.update(name for name, count in counts.items() if count >= enough)
    placer = UnparsedPlacer(
        {n: [m for url in its if (m := described[url].classes)] for n, its in members.items()}
        if clusterer.clusters_by_classes
        else {}
    )
    misfits: list[str] = []
    for url, placed in read(partial(_place, clusterer, placer), rest).items():
        (misfits if placed is None else members[placed]).append(url)
    grouping.clusters += [sorted(cluster) for cluster in members.values()]
    return misfits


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
