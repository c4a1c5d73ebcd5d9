"""The nodes of an object that hold a column's value."""

from __future__ import annotations

import re
from collections.abc import Iterator
from typing import NamedTuple

from extractors.document import Element
from extractors.document.text import NOT_TEXT, text_of, tidy
from extractors.learning.examples.proposals import MAX_CONTEXT_CHARS, may_hold_value
from extractors.learning.selectors.objects import (
    READ_COLUMNS,
    SampledObject,
    Shown,
    unspaced,
)

MAX_SPOTS = 6
# Of a printed price or stock notice, with the words around it.
MAX_PHRASE_CHARS = 100
# How far above the element that a value starts in the whole of it may stand.
CLIMB = 4
TAIL = "/following-sibling::text()[normalize-space()][1]"
# A single character between items is a separator.
_ITEMS = (
    *("/*", "//li", "//a", "/*[string-length(normalize-space()) > 1]"),
    *("//text()[normalize-space()]", "//text()[string-length(normalize-space()) > 1]"),
)


class Spot(NamedTuple):
    """An element, or the attribute or text node that the XPath's `ending` leads to from it.

    With `is_origin` the wrapper read the value there. Elsewhere it may stand by chance.
    """

    element: Element
    ending: str
    text: str
    is_origin: bool = False


class Spots:
    """An object's texts, gathered once for all its columns."""

    def __init__(self, found: SampledObject) -> None:
        self._object = found
        self._all = [spot for part in found.parts for spot in _spots_in(part)]
        if found.is_record:
            self._all += [Spot(p, TAIL, text) for p in found.parts if (text := tidy(p.tail or ""))]

    def of(self, column: str) -> list[Spot]:
        """The likeliest first."""
        shown = self._object.columns[column]
        near = list(self._around(column, shown))
        origins = {spot.element for spot in near[:1]} | {shown.element}
        holding = [
            spot._replace(is_origin=_holder(spot) in origins)
            for spot in self._all
            if may_show(spot.text, shown)
        ]
        holding.sort(key=lambda spot: (not spot.is_origin, len(spot.text)))
        return list(dict.fromkeys([*near, *holding[:MAX_SPOTS], *self._items(shown)]))

    def _around(self, column: str, shown: Shown) -> Iterator[Spot]:
        """The smallest element that has all of a value, which may run over several nodes."""
        for element in self._lineage(shown):
            text = text_of(element)
            # These are not published as they are printed, so their text cannot be searched for.
            if shown.is_amount or column in READ_COLUMNS:
                if len(text) <= MAX_PHRASE_CHARS:
                    yield Spot(element, "", text, True)
                if self._object.are_values(column, [text]):
                    return
            elif unspaced(shown.text) in unspaced(text):
                yield Spot(element, "", text, True)
                return

    def _items(self, shown: Shown) -> Iterator[Spot]:
        """The parts of the smallest element that has all of a list, whose items may be unlike."""
        for element in self._lineage(shown) if len(shown.values) > 1 else ():
            text = unspaced(text_of(element))
            if all(unspaced(value) in text for value in shown.values):
                yield from (Spot(element, ending, shown.values[0], True) for ending in _ITEMS)
                return

    def _lineage(self, shown: Shown) -> list[Element]:
        """Empty for an element outside its record, such as a cell that spans from a row above."""
        if shown.element is None or shown.element.tag in NOT_TEXT:
            return []
        return self._object.lineage(shown.element)[:CLIMB]


def may_show(text: str, shown: Shown) -> bool:
    """A quick test, for all the texts of a page."""
    value = shown.values[0]
    if len(text) > len(value) + MAX_CONTEXT_CHARS:
        return False
    if shown.is_amount:
        whole = value.partition(".")[0]
        return whole[-3:] in text and re.sub(r"\D", "", text).startswith(whole)
    return value in text or shown.text in text


def _holder(spot: Spot) -> Element:
    parent = spot.element.getparent()
    return parent if spot.ending == TAIL and parent is not None else spot.element


def _spots_in(top: Element) -> Iterator[Spot]:
    for element in top.iter("*"):
        for name, value in element.items():
            if value and (may_hold_value(name) or name == "srcset" or "url(" in value):
                yield Spot(element, f"/@{name}", tidy(value))
        if element.tag in ("script", "style"):
            continue
        if not len(element):
            if element.text and (text := tidy(element.text)):
                yield Spot(element, "", text)
            continue
        own = [(None, element.text), *((child, child.tail) for child in element)]
        filled = ((child, text) for child, text in own if text and text.strip(" \t\r\n"))
        for number, (child, text) in enumerate(filled, 1):
            yield Spot(element, f"/text()[normalize-space()][{number}]", tidy(text))
            if child is not None:
                yield Spot(child, TAIL, tidy(text))
