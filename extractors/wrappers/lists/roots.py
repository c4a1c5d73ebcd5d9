"""A list's records by their compiled root, with no walk over the rest of the page."""

from __future__ import annotations

import re
from collections.abc import Iterable, Iterator, Sequence
from functools import lru_cache

from lxml import etree

from extractors.candidates.records.grouping import is_head_row
from extractors.candidates.records.record import Structure, element_kind
from extractors.document import Document, Element
from extractors.document.outline import Outline
from extractors.wrappers.lists.locating import fits_shape
from extractors.wrappers.lists.rules import ListShape

_PLAIN_TAG = re.compile(r"[A-Za-z][A-Za-z0-9-]*")
_PLAIN_NAME = re.compile(r"[A-Za-z][A-Za-z_-]*")

_compiled = lru_cache(maxsize=64)(etree.XPath)


def containers_xpath(records: Iterable[Element]) -> str:
    """Selects the records' parents, by their tags from the root and by their first class."""
    parents = {parent for record in records if (parent := record.getparent()) is not None}
    return " | ".join(sorted(set(map(_xpath, parents))))


def _xpath(container: Element) -> str:
    tags = (str(e.tag) for e in reversed([container, *container.iterancestors()]))
    path = "".join(f"/{tag}" if _PLAIN_TAG.fullmatch(tag) else "/*" for tag in tags)
    classes = container.get("class", "").split()
    if not classes:
        return f"{path}[not(normalize-space(@class))]"
    name = _PLAIN_NAME.match(classes[0])
    return f"{path}[starts-with(normalize-space(@class), '{name[0]}')]" if name else path


def children_at(document: Document, containers: str) -> Iterator[Element]:
    for container in _compiled(containers)(document.root):
        yield from container


def has_records_class(child: Element, shapes: Sequence[ListShape]) -> bool:
    """If so, and the compiled rules know all its texts, it needs no other proof."""
    kind = element_kind(child)
    is_row = child.tag == "tr" or child.get("role") == "row"
    return "." in kind and not is_row and any(kind == shape.kind for shape in shapes)


def is_record(child: Element, shapes: Sequence[ListShape]) -> bool:
    outline = Outline(Document.of_tree("", child))
    if not outline.nodes or is_head_row(root := outline.nodes[-1]):
        return False
    bits = Structure(outline).bits([root])
    return any(fits_shape(shape, element_kind(child), bits) for shape in shapes)
