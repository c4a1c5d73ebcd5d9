"""A record, and how alike two blocks of a page are."""

from __future__ import annotations

import re
import zlib
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from functools import lru_cache

from extractors.document import Element
from extractors.document.links import is_page_link
from extractors.document.outline import Node, Outline, Run

Part = Node | Run

# Features are hashed into a bit set of this size, so that comparing two blocks is one operation.
FEATURE_BITS = 2048
MAX_TAG_PATH_CHARS = 300

_DIGITS = re.compile(r"\d+")


@dataclass(slots=True)
class Record:
    """One object's block in a list: an element, or a run of siblings in their `container`."""

    container: Node
    parts: list[Part]

    @property
    def start(self) -> int:
        return self.parts[0].start

    @property
    def end(self) -> int:
        return self.parts[-1].end

    @property
    def root(self) -> Node | None:
        """None for a run of siblings."""
        first = self.parts[0]
        return first if len(self.parts) == 1 and isinstance(first, Node) else None

    def nodes(self) -> Iterator[Node]:
        """Its elements that have text, in page order."""
        waiting = self.parts[::-1]
        while waiting:
            if isinstance(part := waiting.pop(), Node):
                yield part
                waiting += part.parts[::-1]

    def hrefs(self) -> list[str]:
        """Of its links to other pages, in page order."""
        elements = (part.element for part in self.parts if isinstance(part, Node))
        found = (link.get("href", "").strip() for top in elements for link in top.iter("a"))
        return [href for href in found if is_page_link(href)]

    def features(self) -> set[str]:
        return {feature for node in self.nodes() for feature in _features_of(node)}


def kind_of(part: Part) -> str:
    """The tag and first class, without the digits that number a list's items."""
    return part.tag if isinstance(part, Run) else element_kind(part.element)


def element_kind(element: Element) -> str:
    return _kind(str(element.tag), element.get("class"))


@lru_cache(maxsize=16384)
def _kind(tag: str, classes: str | None) -> str:
    names = classes.split() if classes else None
    return f"{tag}.{_DIGITS.sub('', names[0])}" if names else tag


def _features_of(node: Node) -> tuple[str, ...]:
    nesting = f"{node.parent.tag if node.parent else ''}>{node.tag}"
    return (nesting, kind_of(node), "img") if node.images else (nesting, kind_of(node))


def bits_of(features: Iterable[str]) -> int:
    bits = 0
    for feature in features:
        bits |= _bit(feature)
    return bits


@lru_cache(maxsize=16384)
def _bit(feature: str) -> int:
    return 1 << zlib.crc32(feature.encode("utf-8", "replace")) % FEATURE_BITS


def likeness(one: int, other: int) -> float:
    """Dice's coefficient of two sets of features."""
    return 2 * (one & other).bit_count() / (one.bit_count() + other.bit_count() or 1)


class Structure:
    """For each element of a page: the features of all that it holds, and its path of tags."""

    def __init__(self, outline: Outline) -> None:
        self.outline = outline
        self._bits: dict[Node, int] = {}
        self.tag_paths: dict[Node, str] = {}
        for node in outline.nodes:  # children come first
            self._bits[node] = bits_of(_features_of(node)) | self.bits(node.parts)
        for node in reversed(outline.nodes):
            above = self.tag_paths.get(node.parent, "") if node.parent else ""
            self.tag_paths[node] = (
                above if node.tag == "tbody" else f"{above[-MAX_TAG_PATH_CHARS:]}/{node.tag}"
            )

    def bits(self, parts: Iterable[Part]) -> int:
        bits = 0
        for part in parts:
            if isinstance(part, Node):
                bits |= self._bits[part]
        return bits

    def place(self, container: Node) -> str:
        """Equal for the containers of one list, such as the rows of a grid, on every page."""
        kind = kind_of(container).partition(".")[2]
        return f"{self.tag_paths[container]}.{kind}" if kind else self.tag_paths[container]
