"""Sorting all of a site's pages into clusters: fit on a sample, then place the rest."""

from __future__ import annotations

from collections import Counter, defaultdict
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from functools import partial
from typing import Any

from lxml import etree

from extractors.clustering.base import Clusterer
from extractors.document import Document
from extractors.document.text import headlines
from extractors.parallel import PageRunner
from extractors.sampling import sample

SAMPLE_PAGES = 300
# Pages that fit no cluster are sampled again, this many times in all; the rest share one cluster.
ROUNDS = 5
# The share of a cluster's pages that an id or class must stand on to be part of its template.
STABLE_SHARE = 0.3

_CLASSES = etree.XPath("//@class", smart_strings=False)
_IDS = etree.XPath("//@id", smart_strings=False)


@dataclass(slots=True)
class Glance:
    """The little that is kept of every page."""

    heading: str
    page_title: str
    encoding: str
    flaw: str | None


@dataclass
class Grouping:
    """`names` are the ids (`#x`) and classes (`.x`) that belong to templates, not to pages."""

    clusters: list[list[str]] = field(default_factory=list)
    glances: dict[str, Glance] = field(default_factory=dict)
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

    def read(work: Callable[[Document], Any], wanted: Sequence[str]) -> dict[str, Any]:
        results = {}
        for outcome in runner.map(partial(_glance_and, work), wanted):
            if outcome.result is None:
                unreadable.append(outcome.url)
                grouping.glances[outcome.url] = Glance("", "", "", outcome.failure)
            else:
                grouping.glances[outcome.url], results[outcome.url] = outcome.result
        return results

    chosen = sample(urls, SAMPLE_PAGES)
    described = read(partial(_describe, clusterer), chosen)
    rest = sorted(set(urls) - set(chosen))
    if not described:
        return rest
    clusterer.fit([description for description, _ in described.values()])
    members: dict[int | None, list[str]] = defaultdict(list)
    for url, label in zip(described, clusterer.labels, strict=True):
        members[label].append(url)
    for cluster in [*members.values(), list(described)]:
        counts = Counter(name for url in cluster for name in described[url][1])
        enough = max(min(3, len(described)), STABLE_SHARE * len(cluster))
        grouping.names.update(name for name, count in counts.items() if count >= enough)
    for url, label in read(partial(_place, clusterer), rest).items():
        members[label].append(url)
    misfits = members.pop(None, [])
    grouping.clusters += [sorted(cluster) for cluster in members.values()]
    return misfits


def _glance_and(work: Callable[[Document], Any], document: Document) -> tuple[Glance, Any]:
    heading, page_title = headlines(document)
    return Glance(heading, page_title, document.encoding, document.flaw), work(document)


def _describe(clusterer: Clusterer[Any], document: Document) -> tuple[Any, set[str]]:
    names = {f".{name}" for classes in set(_CLASSES(document.root)) for name in classes.split()}
    return clusterer.describe(document), names | {f"#{name}" for name in _IDS(document.root)}


def _place(clusterer: Clusterer[Any], document: Document) -> int | None:
    return clusterer.predict(clusterer.describe(document))
