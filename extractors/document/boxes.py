"""Where a browser laid an element out, as stamped on a rendered page."""

from __future__ import annotations

import re
from typing import NamedTuple

from extractors.document.parsing import Element

BOX_ATTRIBUTE = "data-winnow-box"

_BOX = re.compile(r"(-?\d{1,9}) (\d{1,9}) (\d{1,9})")


class Box(NamedTuple):
    """In CSS pixels."""

    left: int
    width: int
    height: int


def box_of(element: Element) -> Box | None:
    found = _BOX.fullmatch(element.get(BOX_ATTRIBUTE, ""))
    return Box(*map(int, found.groups())) if found else None
