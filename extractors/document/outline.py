"""A page as a reader meets it: runs of text in order, each knowing its line, look and slot."""

from __future__ import annotations

import re
from collections.abc import Container, Iterable
from functools import lru_cache

from lxml import etree

from extractors.document.parsing import Document, Element
from extractors.document.places import (
    HAS_NO_TEXT,
    HIDES,
    IS_FIELD,
    IS_IMAGE,
    LINKS,
    Place,
    Places,
    places_of,
)
from extractors.document.text import BLOCKS, name_words, tidy

# Style sheets often make blocks of these, so a capital letter in one starts a new word.
_OFTEN_BLOCKS = frozenset(("span", "a", "label", "small", "time"))
_PLAIN_XPATH = re.compile(r"(?:/[a-z][a-z0-9_-]*(?:\[\d+\])?)+")
_is_plain_xpath = lru_cache(maxsize=8192)(lambda path: bool(_PLAIN_XPATH.fullmatch(path)))
GAP = "…"


class Node:
    """An element. Its text is `runs[start:end]`; `parts` are its runs and children with text."""

    __slots__ = (
        *("depth", "element", "end", "hidden_by", "images", "looks", "parent", "parts", "path"),
        *("start", "step", "tag", "names", "place"),
    )

    def __init__(self, element: Element, place: Place, parent: Node | None, start: int) -> None:
        self.element = element
        self.place = place
        self.tag, self.step, self.path, self.looks, self.depth = place[:5]
        self.parent = parent
        self.start = self.end = start
        self.parts: list[Node | Run] = []
        self.images = 0
        self.names: frozenset[str] | None = None
        self.hidden_by: Node | None = parent.hidden_by if parent else None

    def holds(self, position: int) -> bool:
        return self.start <= position < self.end

    def lineage(self, limit: int = 1 << 30) -> Iterable[Node]:
        """This node and its ancestors, nearest first."""
        node: Node | None = self
        while node is not None and limit:
            yield node
            node, limit = node.parent, limit - 1

    def around(self, position: int) -> Node:
        """This node or its nearest ancestor that holds the run at `position`."""
        node = self
        while node.parent and not node.start <= position < node.end:
            node = node.parent
        return node


class Run:
    """One text node. `is_glued` means that no space parts it from the run before."""

    __slots__ = ("end", "fields_before", "is_glued", "line", "node", "start", "text")
    tag = step = "#text"

    def __init__(
        self, text: str, node: Node, start: int, line: int, is_glued: bool, fields_before: int
    ) -> None:
        self.text = text
        self.node = node
        self.start = start
        self.end = start + 1
        self.line = line
        self.is_glued = is_glued
        self.fields_before = fields_before


class Outline:
    """One walk over a page. `names` are the ids, test ids and classes that may enter paths.

    A node in `skipped_paths` is not entered. It gets one wordless run, listed in `gaps`.
    Nodes are whole only while their outline is kept.
    """

    def __init__(
        self,
        document: Document,
        names: frozenset[str] = frozenset(),
        skipped_paths: Container[str] = (),
    ) -> None:
        self.document = document
        self.runs: list[Run] = []
        self.nodes: list[Node] = []
        self.links: list[Node] = []
        self.images: list[Node] = []
        self.fields: list[Node] = []
        self.gaps: list[int] = []
        self._hiders: list[Node] = []
        self._walk(places_of(names), skipped_paths)

    def __del__(self) -> None:
        # Without these cycles the page is freed at once, and the next one reuses its memory.
        for node in self.nodes:
            node.parts.clear()
        if self.nodes and (top := self.nodes[-1].parent):
            top.parts.clear()
        for node in self._hiders:
            node.hidden_by = None

    def text(self, start: int, end: int) -> str:
        return join_runs(self.runs[start:end])

    def shown_runs(self, start: int, end: int, beside: Node) -> list[Run]:
        """The runs in a range that show whenever the node `beside` them does."""
        return [
            run
            for run in self.runs[start:end]
            if (hider := run.node.hidden_by) is None
            or (hider.holds(beside.start) and hider.depth <= beside.depth)
        ]

    def _walk(self, places: Places, skipped_paths: Container[str]) -> None:
        runs, nodes = self.runs, self.nodes
        top = node = Node(self.document.root, places.top(), None, 0)
        line = fields = 0
        spaced = True
        walk = etree.iterwalk(self.document.root, events=("start", "end"))
        for event, element in walk:
            if event == "start":
                tag: str = element.tag  # type: ignore[assignment]
                attributes = element.keys()
                key = places.key(element, tag, attributes) if attributes else tag
                place = node.place.below.get(key) or places.add(node.place, key)
                node = Node(element, place, node, len(runs))
                if role := place.role:
                    if role & HIDES:
                        node.hidden_by = node
                        self._hiders.append(node)
                    if role & LINKS:
                        self.links.append(node)
                    elif role & IS_IMAGE:
                        node.images = 1
                        self.images.append(node)
                    elif role & IS_FIELD:
                        fields += 1
                        self.fields.append(node)
                    if role & HAS_NO_TEXT:
                        walk.skip_subtree()
                        continue
                text = element.text
                if node.path in skipped_paths and tag != "tbody" and len(element):
                    walk.skip_subtree()
                    self.gaps.append(len(runs))
                    text = f" {GAP} "
            else:
                closed, tag = node, node.tag
                node = closed.parent or top
                node.images += closed.images
                if closed.parts:
                    closed.end = len(runs)
                    node.parts.append(closed)
                    nodes.append(closed)
                text = element.tail
            if tag in BLOCKS:
                line += 1
                spaced = True
            if text:
                if text.isspace() or not (shown := tidy(text)):
                    spaced = True
                    continue
                is_glued = not spaced and not text[0].isspace()
                if is_glued and event == "start" and tag in _OFTEN_BLOCKS and shown[0].isupper():
                    is_glued = not runs[-1].text[-1].isalnum()
                run = Run(shown, node, len(runs), line, is_glued, fields)
                runs.append(run)
                node.parts.append(run)
                spaced = text[-1].isspace()


def join_runs(runs: Iterable[Run]) -> str:
    return "".join([run.text if run.is_glued else f" {run.text}" for run in runs]).lstrip()


def style_words(node: Node) -> frozenset[str]:
    """The words of the node's id, classes, microdata role and test id."""
    if node.names is None:
        get = node.element.get
        names = f"{get('id', '')} {get('class', '')} {get('itemprop', '')} {own_test_id(node)}"
        node.names = name_words(names)
    return node.names


def own_test_id(node: Node) -> str:
    """Empty if the node has none, or only inherits one."""
    test_id = node.place.test_id
    return test_id if test_id and node.parent and node.parent.place.test_id != test_id else ""


def xpath_of(element: Element) -> str:
    """An XPath that selects just this element."""
    path = element.getroottree().getpath(element)
    if _is_plain_xpath(path):
        return path
    # Word leaves tags such as `o:p`, and typing errors worse, which XPath cannot name.
    lineage = [element, *element.iterancestors()]
    places = (1 + sum(1 for _ in e.itersiblings(preceding=True)) for e in reversed(lineage))
    return "".join(f"/*[{place}]" for place in places)
