"""The phases in order: subtree, separator, objects, refinement."""

from __future__ import annotations

from extractors.document import Document, Element
from extractors.methods.base import Pair
from extractors.methods.pairing import pairs_at
from extractors.methods.single_page import LearnsNothing
from extractors.methods.structure.objects import refine, split
from extractors.methods.structure.separators import best_separator
from extractors.methods.structure.subtrees import rich_subtrees


class Structure(LearnsNothing):
    """Cuts the page's richest subtree into objects at its likeliest separator tag.

    Linear in the page, times the number of different tags among that subtree's children.
    Visser (2014), section 2.5.1.
    """

    def extract(self, document: Document) -> list[Pair]:
        subtrees = rich_subtrees(document)
        return pairs_in(document, subtrees[0]) if subtrees else []


def pairs_in(document: Document, subtree: Element) -> list[Pair]:
    """The pairs in those of the subtree's objects that survive refinement."""
    separator = best_separator(subtree)
    objects = refine(split(subtree, separator)) if separator else []
    elements = [element for piece in objects for element in piece.elements]
    has_loose_text = separator is None or any(piece.loose_text for piece in objects)
    return pairs_at(document, elements, [subtree] if has_loose_text else [])
