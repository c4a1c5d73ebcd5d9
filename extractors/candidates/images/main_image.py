"""Which picture is the main one."""

from __future__ import annotations

import math
from dataclasses import dataclass

from extractors.candidates.candidate import Candidate, from_attribute
from extractors.candidates.images.addresses import image_address, real_address
from extractors.candidates.markup.embedded import Embedded
from extractors.candidates.zones import CARD
from extractors.document import Element
from extractors.document.links import base_url, resolve
from extractors.document.outline import Node, Outline
from extractors.document.text import name_words
from extractors.tuning import IMAGE
from extractors.values import styles

MAX_CANDIDATES = 4
MIN_WIDTH = 50

_PLAIN_SOURCES = ("data-src", "data-lazy-src", "data-original", "src")


@dataclass(slots=True)
class Picture(Candidate):
    """`written` is the address in its plainest attribute, even if that is a template or a spacer.

    Stored object ids are made from it, so it must not follow improvements to `value`.
    """

    written: str | None = None


def image_candidates(
    outline: Outline, images: list[Node], zones: bytearray, title_at: int, embedded: Embedded
) -> list[Picture]:
    """The likeliest few of those with a plain address, and of the others."""
    claimed = (embedded.text("image") or "").partition("?")[0].rpartition("/")[2].partition(".")[0]
    title = outline.runs[title_at].text.lower()[:20] if title_at >= 0 else None
    plain: list[tuple[float, Node, str]] = []
    others: list[tuple[float, Node, str]] = []
    for node in images:
        get = node.element.get
        if is_small(node.element):
            continue
        if node.start < len(zones) and zones[node.start] == zones[node.start - 1] == CARD:
            continue
        attribute = next(filter(get, _PLAIN_SOURCES), "src")
        source = get(attribute, "")
        is_plain = bool(source) and not is_decoration(source)
        if not is_plain:
            source, attribute = image_address(node.element, outline.document.url) or ("", "")
            if not source or is_decoration(source):
                continue
        score = (
            IMAGE.in_markup * bool(claimed and claimed in source)
            + IMAGE.title_in_alt * bool(title and title in get("alt", "").lower())
            + IMAGE.by_title
            + IMAGE.distance * math.log2(1 + abs(node.start - title_at) / 4)
        )
        (plain if is_plain else others).append((score, node, attribute))
    base = base_url(outline.document)
    return [
        picture
        for scored in (plain, others)
        for score, node, attribute in sorted(scored, key=lambda e: -e[0])[:MAX_CANDIDATES]
        if (picture := _picture(node.element, attribute, base, scored is plain, node.path, score))
    ]


def _picture(
    element: Element, attribute: str, base: str, is_plain: bool, slot: str, score: float
) -> Picture | None:
    """Its value is empty if it is only a spacer."""
    source = element.get(attribute, "")
    written = url = resolve(base, source) if is_plain else None
    if not written or real_address(source, base) != written:
        url, attribute = image_address(element, base) or (None, attribute)
    if not (url or written):
        return None
    found = from_attribute(url or "", element, attribute)
    return Picture(
        found.value, found.source, found.locator, found.hints, slot, score, written=written
    )


def is_decoration(source: str) -> bool:
    return source[:5].lower() == "data:" or bool(name_words(source) & styles.DECORATION)


def is_small(image: Element) -> bool:
    width = image.get("width")
    return width is not None and width.isdecimal() and len(width) < 3 and int(width) < MIN_WIDTH
