"""The XPaths that lead to a spot: from an anchor on it or above it, or by position."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence
from itertools import islice
from typing import NamedTuple

from extractors.document import Element
from extractors.learning.examples.steps import tag_test
from extractors.learning.selectors.anchors import Rated, named_steps
from extractors.learning.selectors.objects import SampledObject
from extractors.learning.selectors.spots import Spot
from extractors.tuning import EXAMPLE, SELECTOR

# How many elements above a value may anchor it by any means. Higher ones do so by an id.
REACH = 6


class Path(NamedTuple):
    """An XPath in two parts, since many share their `anchor`, which is the slow one to find."""

    anchor: str
    rest: str
    stability: float


def paths_to(
    spot: Spot, found: SampledObject, anchors_of: Callable[[Element], list[Rated]]
) -> Iterator[Path]:
    """A record's paths are relative to it."""
    lineage = found.lineage(spot.element)
    top = _from_record(lineage[-1], found.parts[0]) if found.is_record else "/html"
    for height, above in enumerate(lineage[:-1]):
        if height >= REACH and not above.get("id"):
            continue
        starts = _starts(top, height == len(lineage) - 2) if found.is_record else [("//", 0.0)]
        descents = list(_descents(lineage[:height]))
        for anchor, stability in anchors_of(above):
            for start, start_cost in starts:
                for descent, cost in descents:
                    total = stability + start_cost + cost + EXAMPLE.step * height
                    yield Path(start + anchor, descent + spot.ending, total)
    if lineage[-1].tag == "tr" and len(lineage) > 1:  # in a table, a position is a column
        cell = f"{top}/{tag_test(lineage[-2])}[{_place(lineage[-2])}]"
        for descent, cost in _descents(lineage[:-2]):
            yield Path(cell, descent + spot.ending, EXAMPLE.named_class + cost)
    for descent, cost in _descents(lineage[:-1]):
        rest = descent + spot.ending or "/self::*"
        yield Path(top, rest, EXAMPLE.position + cost)


def _from_record(part: Element, first: Element) -> str:
    if part is first:
        return "."
    alike = first.itersiblings(tag_test(part))
    place = next(number for number, sibling in enumerate(alike, 1) if sibling is part)
    return f"./following-sibling::{tag_test(part)}[{place}]"


def _starts(top: str, is_child: bool) -> list[Rated]:
    """A correction reads `.//` in the record's copy, whose cells and classes may differ."""
    if top != ".":
        return [(f"{top}//", 0.0)]
    return [(".//", 0.0), ("./" if is_child else "./descendant::", SELECTOR.longer)]


def _descents(lineage: Sequence[Element]) -> Iterator[Rated]:
    """The ways down to the first of `lineage` from the parent of the last, with their costs."""
    if not lineage:
        yield "", 0.0
        return
    target = lineage[0]
    tags = [f"/{tag_test(element)}" for element in reversed(lineage)]
    counted = [f"/{tag_test(element)}[{_place(element)}]" for element in reversed(lineage)]
    yield "".join(tags) if len(tags) < 3 else f"/{tags[-1]}", 0.0
    if len(tags) > 1:
        yield f"/{tags[-1]}" if len(tags) < 3 else "".join(tags), SELECTOR.longer
        yield "".join([*counted[:-1], tags[-1]]), EXAMPLE.counted
        yield "".join([*tags[:-1], counted[-1]]), EXAMPLE.counted
    for step, _ in islice(named_steps(target), 2):
        yield f"//{step}", 2 * SELECTOR.longer
    yield "".join(counted), EXAMPLE.counted + SELECTOR.longer


def _place(element: Element) -> int:
    return 1 + len(list(element.itersiblings(tag_test(element), preceding=True)))
