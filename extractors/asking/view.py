"""One object as the finders see it, and the spots that they find in it."""

from __future__ import annotations

import re
from collections.abc import Iterable, Sequence
from functools import cached_property
from itertools import groupby
from operator import attrgetter
from typing import NamedTuple

from lxml import etree

from extractors.candidates.layouts.proposal import HAS_WORD
from extractors.candidates.zones import OWN
from extractors.document import Element
from extractors.document.outline import Node, Run, join_runs
from extractors.document.places import CONTROL, LINK
from extractors.document.text import tidy
from extractors.naming.words import fold, stems_of
from extractors.wrappers.applying import ObjectRow
from extractors.wrappers.reader import ReadPage

MAX_SPOTS = 40
MAX_LABEL_CHARS = 40
MAX_SPOT_RUNS = 600
MAX_TEXT_CHARS = 20_000
# How many runs before the title still belong with it.
ABOVE_TITLE = 12
# A spot this many runs from the title, or further, keeps only so much of its worth.
FAR_RUNS, FAR_WORTH = 250, 0.8
HIDDEN_WORTH, CONTROL_WORTH = 0.88, 0.75

_CAPTIONS = etree.XPath("/descendant::*/@title | /descendant::*/@aria-label | /descendant::*/@alt")
_NUMBERED = re.compile(r"(?=.*\d).{1,150}", re.S)


class Spot(NamedTuple):
    """A text that may hold an answer. `items` are its links or list items, if it has several.

    `node` is where it stands, unless it was stated for machines or is already in the row.
    """

    text: str
    items: tuple[str, ...] = ()
    node: Node | None = None
    start: int = -1
    end: int = -1

    def continues(self, before: Spot) -> bool:
        """Whether the two are neighbours in one list."""
        if self.node is None or before.node is None:
            return False
        return self.node.path == before.node.path and 0 <= self.start - before.end <= 2


class Line(NamedTuple):
    text: str
    folded: str
    first: Run
    end: int


class View:
    def __init__(self, read: ReadPage, row: ObjectRow) -> None:
        self.read, self.row = read, row
        self.outline, self.runs = read.outline, read.outline.runs
        self.conventions = read.rules.conventions
        self.title_at = read.page.title_at
        # The elements of each hook that has been proposed, which saves searching for them again.
        self.hooked: dict[str, list[Element]] = {}

    def of_whole_page(self) -> View:
        return (
            View(self.read.with_whole_outline(), self.row)
            if self.read.is_compiled or self.outline.gaps
            else self
        )

    def zone(self, position: int) -> int:
        zones = self.read.page.zones
        return zones[min(position, len(zones) - 1)] if zones else OWN

    @cached_property
    def nodes(self) -> dict[Element, Node]:
        """Of the elements that have text."""
        return {node.element: node for node in self.outline.nodes}

    @cached_property
    def nodes_by_path(self) -> dict[str, list[Node]]:
        by_path: dict[str, list[Node]] = {}
        for node in self.outline.nodes:
            by_path.setdefault(node.path, []).append(node)
        return by_path

    @cached_property
    def labels(self) -> dict[tuple[str, ...], list[Run]]:
        """The runs that are short enough to name a value, by their stems."""
        labels: dict[tuple[str, ...], list[Run]] = {}
        for run in self.runs:
            if len(run.text) <= MAX_LABEL_CHARS and not run.node.looks & CONTROL:
                labels.setdefault(stems_of(run.text), []).append(run)
        return labels

    @cached_property
    def captions(self) -> list[Line]:
        """The texts with a number that stand in attributes, for tooltips and screen readers."""
        found = (c for c in _CAPTIONS(self.outline.document.root) if _NUMBERED.fullmatch(c))
        placed = ((tidy(caption), self.node_around(caption.getparent())) for caption in found)
        return [Line(text, fold(text), self.runs[n.start], n.end) for text, n in placed if n]

    @cached_property
    def lines(self) -> list[Line]:
        """What a reader sees on one line. Hidden text is a line of its own."""
        lines = []
        for _, group in groupby(self.runs, attrgetter("line", "node.hidden_by")):
            runs = list(group)
            text = join_runs(runs)
            lines.append(Line(text, fold(text), runs[0], runs[-1].end))
        return lines

    def node_around(self, element: Element) -> Node | None:
        """Its own node, or the nearest above."""
        nodes = self.nodes
        return nodes.get(element) or next(
            (nodes[e] for e in element.iterancestors() if e in nodes), None
        )

    def spot(self, node: Node, start: int | None = None, end: int | None = None) -> Spot:
        """The node's text or a part of it, without buttons and hidden parts if it has more."""
        start, end = node.start if start is None else start, node.end if end is None else end
        runs = self.runs[start : min(end, start + MAX_SPOT_RUNS)]
        shown = self.outline.shown_runs(start, start + len(runs), node) if len(runs) > 1 else runs
        plain = [run for run in shown if not run.node.looks & CONTROL] or shown or runs
        return Spot(join_runs(plain)[:MAX_TEXT_CHARS], _items(plain), node, start, end)

    def in_order(self, spots: Iterable[Spot], zone: int) -> list[Spot]:
        """Those in the zone: what is shown first, and from the title on."""

        def rank(spot: Spot) -> tuple[bool, bool, int]:
            is_hidden = bool(spot.node and spot.node.hidden_by)
            return is_hidden, spot.start < self.title_at - ABOVE_TITLE, spot.start

        inside = (spot for spot in spots if spot.text and self.zone(spot.start) == zone)
        return sorted(inside, key=rank)[:MAX_SPOTS]

    def has_lines(self, spot: Spot) -> bool:
        return spot.end > spot.start and self.runs[spot.start].line != self.runs[spot.end - 1].line

    def worth(self, spot: Spot) -> float:
        """How likely its place is to hold a fact of the object, from 0 to 1."""
        if (node := spot.node) is None:
            return 1.0
        distance = min(1.0, abs(spot.start - max(0, self.title_at)) / FAR_RUNS)
        is_hidden = node.hidden_by is not None and not node.hidden_by.holds(self.title_at)
        return (
            (1 - (1 - FAR_WORTH) * distance)
            * (HIDDEN_WORTH if is_hidden else 1)
            * (CONTROL_WORTH if node.looks & CONTROL else 1)
        )


def _is_more(text: str) -> bool:
    return len(text) > 3 and not (text.startswith("(") and text.endswith(")"))


def _items(runs: Sequence[Run]) -> tuple[str, ...]:
    def holder(run: Run) -> Node | None:
        return next((n for n in run.node.lineage(4) if n.tag in ("a", "li")), None)

    worded = [run for run in runs if HAS_WORD.search(run.text)]
    if len(worded) < 2:
        return ()
    linked = [run for run in worded if run.node.looks & LINK]
    # Beside links, a label, an "and" and a note in brackets are no items.
    rest = [run for run in worded[1:] if not run.node.looks & LINK and _is_more(run.text)]
    listed = linked if linked and not rest else worded
    groups = [(node, join_runs(its)) for node, its in groupby(listed, holder)]
    return tuple(text for _, text in groups) if all(node for node, _ in groups) else ()
