"""A page as a reader meets it: runs of text in order, each knowing its line, look and slot."""

from __future__ import annotations

import re
from collections.abc import Container, Iterable
from functools import lru_cache

from lxml import etree

from extractors.document.parsing import Document, Element
from extractors.document.text import BLOCKS, NOT_TEXT, is_hidden, tidy

# How text looks. A node inherits these from its ancestors.
LINK, BOLD, HEADING, STRUCK, CONTROL, SMALL = (1 << bit for bit in range(6))
_HIDDEN = 1 << 6

HEADINGS = frozenset(("h1", "h2", "h3", "h4", "h5", "h6"))
_TAG_LOOKS = {
    **dict.fromkeys(HEADINGS, HEADING | BOLD),
    **dict.fromkeys(("b", "strong", "th", "dt"), BOLD),
    **dict.fromkeys(("del", "s", "strike"), STRUCK),
    **dict.fromkeys(("button", "select"), CONTROL),
    **dict.fromkeys(("sup", "sub", "small"), SMALL),
}
# The utility classes of the common CSS frameworks.
_HIDING_CLASS = re.compile(
    r"(?:^|\s)(?:(?:\w+-)?(?:hidden|offscreen)|hide|d-none|sr-only|visuallyhidden|screen-reader-text"
    r"|\S*tooltip[-_]*(?:text|content|inner|body)|material-(?:icons|symbols)\S*)(?:\s|$)"
)
_SHOWING_CLASS = re.compile(
    r"\b(?:sm|md|lg|xl)[:-](?:block|flex|grid|inline|table)|(?:flow|x)-hidden"
)
_STRIKING = re.compile(r"line-?through|strike", re.I)
_BOLDING = re.compile(r"font-weight\s*:\s*(?:bold|[6-9]00)", re.I)
# Style sheets often make blocks of these, so a capital letter in one starts a new word.
_OFTEN_BLOCKS = frozenset(("span", "a", "label", "small", "time"))
_PLAIN_XPATH = re.compile(r"(?:/[a-z][a-z0-9_-]*(?:\[\d+\])?)+")
_FIELDS = frozenset(("input", "select", "textarea"))


class Node:
    """An element. Its text is `runs[start:end]`; `parts` are its runs and children with text.

    `step` is its tag with its stable id and class. `path` joins the steps from the nearest id on,
    and so names the same slot on every page of a template.
    """

    __slots__ = (
        *("depth", "element", "end", "hidden_by", "images", "looks", "parent", "parts", "path"),
        *("start", "step", "tag"),
    )

    def __init__(self, element: Element, tag: str, parent: Node | None, start: int) -> None:
        self.element = element
        self.tag = self.step = self.path = tag
        self.parent = parent
        self.start = self.end = start
        self.parts: list[Node | Run] = []
        self.images = 0
        self.depth: int = parent.depth + 1 if parent else 0
        self.looks: int = parent.looks if parent else 0
        self.hidden_by: Node | None = parent.hidden_by if parent else None

    def holds(self, position: int) -> bool:
        return self.start <= position < self.end

    def lineage(self, limit: int = 1 << 30) -> Iterable[Node]:
        """This node and its ancestors, nearest first."""
        node: Node | None = self
        while node is not None and limit:
            yield node
            node, limit = node.parent, limit - 1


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
    """One walk over a page. `names` are the ids (`#x`) and classes (`.x`) that may enter paths."""

    def __init__(self, document: Document, names: Container[str]) -> None:
        self.document = document
        self.runs: list[Run] = []
        self.nodes: list[Node] = []
        self.links: list[Node] = []
        self.images: list[Node] = []
        self.fields: list[Node] = []
        self._walk(names)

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

    def _walk(self, names: Container[str]) -> None:
        runs = self.runs
        steps: dict[tuple[str, str | None], str] = {}
        top = node = Node(self.document.root, "", None, 0)
        line = fields = 0
        spaced = True
        walk = etree.iterwalk(self.document.root, events=("start", "end"))
        for event, element in walk:
            if event == "start":
                tag: str = element.tag  # type: ignore[assignment]
                node = Node(element, tag, node, len(runs))
                if tag in _FIELDS and element.get("type", "").lower() != "hidden":
                    fields += 1
                    self.fields.append(node)
                if tag in NOT_TEXT:
                    walk.skip_subtree()
                    continue
                self._describe(node, names, steps)
                text = element.text
            else:
                closed, tag = node, node.tag
                node = closed.parent or top
                closed.end = len(runs)
                node.images += closed.images
                if closed.end > closed.start:
                    node.parts.append(closed)
                    self.nodes.append(closed)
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

    def _describe(
        self, node: Node, names: Container[str], steps: dict[tuple[str, str | None], str]
    ) -> None:
        element, tag = node.element, node.tag
        looks = _TAG_LOOKS.get(tag, 0)
        identity = None
        if (attributes := element.keys()) and tag not in ("html", "body"):
            if "class" in attributes:
                classes = element.get("class", "")
                looks |= _class_looks(classes)
                if (step := steps.get((tag, classes))) is None:
                    stable = (f".{name}" for name in classes.split() if f".{name}" in names)
                    step = steps[tag, classes] = tag + next(stable, "")
                node.step = step
            if "id" in attributes and f"#{element.get('id')}" in names:
                identity = f"{tag}#{element.get('id')}"
            if "style" in attributes or "hidden" in attributes:
                looks |= _HIDDEN if is_hidden(element) else _style_looks(element.get("style", ""))
            if tag == "a" and "href" in attributes:
                looks |= LINK
                self.links.append(node)
            elif tag == "img":
                node.images = 1
                self.images.append(node)
        if looks & _HIDDEN:
            node.hidden_by = node
        node.looks |= looks
        if identity:
            node.path = identity
        elif node.parent and node.depth > 2:
            # Parsers and authors disagree about tbody, so it is no step of its own.
            above = node.parent.path
            node.path = above if tag == "tbody" else f"{above[-600:]}/{node.step}"


@lru_cache(maxsize=8192)
def _class_looks(classes: str) -> int:
    is_hiding = _HIDING_CLASS.search(classes) and not _SHOWING_CLASS.search(classes)
    return (_HIDDEN if is_hiding else 0) | (STRUCK if _STRIKING.search(classes) else 0)


@lru_cache(maxsize=2048)
def _style_looks(style: str) -> int:
    return (STRUCK if _STRIKING.search(style) else 0) | (BOLD if _BOLDING.search(style) else 0)


def join_runs(runs: Iterable[Run]) -> str:
    return "".join(run.text if run.is_glued else f" {run.text}" for run in runs).lstrip()


def style_names(node: Node) -> str:
    """The node's own id, classes and microdata role, in lower case: hints at what it holds."""
    get = node.element.get
    return f"{get('id', '')} {get('class', '')} {get('itemprop', '')}".lower()


def xpath_of(element: Element) -> str:
    """An XPath that selects just this element."""
    path = element.getroottree().getpath(element)
    if _PLAIN_XPATH.fullmatch(path):
        return path
    # Word leaves tags such as `o:p`, and typing errors worse, which XPath cannot name.
    lineage = [element, *element.iterancestors()]
    places = (1 + sum(1 for _ in e.itersiblings(preceding=True)) for e in reversed(lineage))
    return "".join(f"/*[{place}]" for place in places)
