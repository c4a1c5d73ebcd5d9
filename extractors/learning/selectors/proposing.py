"""The rules that give a column's values on one object, the steadiest first."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from functools import cache, cached_property
from heapq import heappop, heappush, merge
from itertools import count
from typing import NamedTuple

from extractors.corrections import AddedField
from extractors.document import Element
from extractors.document.text import squash, text_of, tidy
from extractors.learning.examples.proposals import MAX_JSON_PLACES, json_leaves
from extractors.learning.selectors.anchors import Rated, anchors
from extractors.learning.selectors.cuts import Cut, cuts_of
from extractors.learning.selectors.objects import SampledObject
from extractors.learning.selectors.paths import Path, paths_to
from extractors.learning.selectors.spots import Spot, Spots, may_show
from extractors.tuning import EXAMPLE, SELECTOR

# For one column of one object.
MAX_DRAFTS = 200
MAX_PATH_CHARS = 300
# A path that selects more nodes says too little.
MAX_MATCHES = 50
# Searching below many anchors is slow.
MAX_ANCHORS = 5
# Of a list's nodes, such as its heading and a link to more.
MAX_TRIMMED = 2


class Proposal(NamedTuple):
    """`path` is the rule's XPath without its `cut`. A JSON path has none."""

    rule: AddedField
    stability: float
    path: str | None = None
    cut: Cut = Cut()


class _Draft(NamedTuple):
    """Its path may select more than the spot."""

    stability: float
    path: Path
    cut: Cut
    spot: Spot


class Proposer:
    def __init__(self, found: SampledObject) -> None:
        self._object, self._spots = found, Spots(found)
        self._anchored: dict[str, list[Element]] = {}

    def propose(self, column: str, least: Callable[[], float]) -> Iterator[Proposal]:
        """Lazily, since most columns are served by one of the first.

        `least` gives the stability below which no more are wanted.
        """
        proposals = self._in_elements(column, least)
        for proposal in proposals:
            yield proposal
            if proposal.stability < SELECTOR.data:
                break
        if least() <= SELECTOR.data:
            yield from merge(self._in_data(column), proposals, key=lambda p: -p.stability)

    def _in_elements(self, column: str, least: Callable[[], float]) -> Iterator[Proposal]:
        """A narrowed path is less steady than its draft, so it waits for its turn."""
        found, order = self._object, count()
        waiting: list[tuple[float, int, Proposal]] = []
        for draft in [*self._drafts(column)[:MAX_DRAFTS], None]:
            while waiting and (draft is None or waiting[0][2].stability >= draft.stability):
                if found.agrees((proposal := heappop(waiting)[2]).rule):
                    yield proposal
            if draft is None or draft.stability < least():
                return
            stability, path, cut, spot = draft
            size = 1 if cut.type else len(found.columns[column].values)
            matches = self._matches(path, spot)
            for narrow, cost in _narrowed(path.anchor + path.rest, matches, size):
                if narrow.isprintable() and f"{cut.close}{cut.regex}".isprintable():
                    proposal = Proposal(cut.rule(column, narrow), stability + cost, narrow, cut)
                    heappush(waiting, (-proposal.stability, next(order), proposal))

    def _drafts(self, column: str) -> list[_Draft]:
        found = self._object
        anchors_of = cache(lambda element: list(anchors(element, found.columns[column])))
        drafts = [
            _Draft(path.stability + _spot_cost(spot) + cut.cost, path, cut, spot)
            for spot in self._spots.of(column)
            if (cuts := list(cuts_of(spot.text, column, found)))
            for path in paths_to(spot, found, anchors_of)
            if len(path.anchor + path.rest) <= MAX_PATH_CHARS
            for cut in cuts
        ]
        return sorted(drafts, key=lambda d: (-d.stability, len(d.path.anchor + d.path.rest)))

    def _matches(self, path: Path, spot: Spot) -> list[bool]:
        """For each node that the path selects, whether it is the spot or has its text."""
        start = self._object.parts[0]
        if path.anchor not in self._anchored:
            self._anchored[path.anchor] = start.xpath(path.anchor)
        starts = self._anchored[path.anchor]
        if len(starts) > (MAX_ANCHORS if "//" in path.rest else MAX_MATCHES):
            return []
        nodes = start.xpath(f"$starts{path.rest}", starts=starts)
        if len(nodes) > MAX_MATCHES:
            return []
        if not spot.ending:
            return [node is spot.element for node in nodes]
        return [(tidy(n) if isinstance(n, str) else text_of(n)) == spot.text for n in nodes]

    def _in_data(self, column: str) -> Iterator[Proposal]:
        shown = self._object.columns[column]
        holding = [(p, text) for p, text in self._leaves if may_show(text, shown)]
        name = squash(shown.label or column)
        holding.sort(key=lambda leaf: (len(leaf[1]), name not in squash(leaf[0]), len(leaf[0])))
        for path, text in list(dict(holding).items())[: 2 * MAX_JSON_PLACES]:
            cuts = [cut for cut in cuts_of(text, column, self._object) if not cut.open]
            for jsonpath in dict.fromkeys((path, path.replace("[*]", "[0]"))):
                for cut in cuts:
                    rule = AddedField(column, jsonpath=jsonpath, regex=cut.regex, type=cut.type)
                    if rule.rule.isprintable() and self._object.agrees(rule):
                        yield Proposal(rule, SELECTOR.data + cut.cost)

    @cached_property
    def _leaves(self) -> list[tuple[str, str]]:
        return [leaf for data, _ in self._object.data for leaf in json_leaves(data, "$")]


def _spot_cost(spot: Spot) -> float:
    return (
        SELECTOR.elsewhere * (not spot.is_origin)
        + EXAMPLE.attribute * ("@" in spot.ending)
        + EXAMPLE.step * ("text()" in spot.ending)
    )


def _narrowed(path: str, matches: list[bool], size: int) -> Iterator[Rated]:
    """The path so that it selects only `size` nodes, from the first that `matches` on."""
    if not any(matches):
        return
    skipped = matches.index(True)
    left = len(matches) - skipped - size
    if not skipped and not left:
        yield path, 0.0
    if size == 1:
        yield (
            f"({path})[{skipped + 1}]",
            EXAMPLE.counted + EXAMPLE.step if skipped else EXAMPLE.step,
        )
        if matches[-1] and len(matches) > 1:
            yield f"({path})[last()]", EXAMPLE.counted
    elif left >= 0 and 0 < skipped + left <= MAX_TRIMMED:
        end = "position() < last()" + f" - {left - 1}" * (left > 1)
        tests = [f"position() > {skipped}"] * bool(skipped) + [end] * bool(left)
        yield f"({path})[{' and '.join(tests)}]", EXAMPLE.counted
