"""Where on a page the objects are likely to be."""

from __future__ import annotations

from heapq import nlargest
from itertools import accumulate

from extractors.document import Document, Element
from extractors.document.outline import Node
from extractors.methods.pairing import outline_of

MAX_SUBTREES = 10


def rich_subtrees(document: Document) -> list[Element]:
    """By fan-out times characters times tags, richest first.

    The subtree should be minimal, so a node gets no credit for its largest child's characters and
    tags. Otherwise `body` would nearly always win.
    """
    outline = outline_of(document)
    offsets = [0, *accumulate(len(run.text) for run in outline.runs)]
    tags: dict[Node, int] = {}
    scores: dict[Element, int] = {}
    for node in outline.nodes:
        inner_tags = [tags[part] for part in node.parts if isinstance(part, Node)]
        tags[node] = len(node.element) + sum(inner_tags)
        if len(node.parts) > 1 and tags[node]:
            sizes = [offsets[part.end] - offsets[part.start] for part in node.parts]
            more_tags = tags[node] - max(inner_tags, default=0)
            scores[node.element] = len(node.parts) * (sum(sizes) - max(sizes)) * more_tags
    return nlargest(MAX_SUBTREES, scores, key=scores.__getitem__)
