"""The pictures that a page shows of its own object.

This reads the tree rather than the outline, so the blocks that a wrapper skips change nothing.
"""

from __future__ import annotations

import re
from collections.abc import Iterator
from itertools import islice

from lxml import etree

from extractors.candidates.images.addresses import image_address, real_address
from extractors.candidates.images.main_image import is_small
from extractors.candidates.images.surroundings import Surroundings, element_words
from extractors.document import Document, Element
from extractors.document.links import base_url, other_page
from extractors.document.text import name_words, squash
from extractors.values import styles

# A block with more text than this is more than a gallery with captions.
MAX_GALLERY_CHARS = 400
MAX_EXAMINED_IMAGES = 400
# How many elements above a picture may name it as a gallery's, or as a badge.
NAMING_DEPTH = 4

_IMAGE_FILE = re.compile(r"\.(?:jpe?g|png|webp|avif|gif)(?:\?|$)", re.I)
_ENLARGEMENTS = ("data-zoom-image", "data-large_image", "data-zoom-src", "data-zoom", "data-full")
_TEXTS = etree.XPath(
    "descendant::text()[normalize-space()][not(parent::script or parent::style)][position() < 200]",
    smart_strings=False,
)


def gallery_addresses(
    document: Document,
    main: Element | None,
    heading: Element | None,
    title: str,
    searches: bool = True,
) -> Iterator[str]:
    """The main picture, those in its block or in a gallery, and those that the title describes.

    Unless it `searches`, only the first.
    """
    base, surroundings = base_url(document), Surroundings(heading)
    if main is not None and (url := _address(main, base)):
        if not _is_badge(main, url, title, surroundings):
            yield url
    if not searches or (anchor := main if main is not None else heading) is None:
        return
    in_block = set(_block_images(main, surroundings)) if main is not None else set()
    name = squash(title)
    for image in islice(_scope(anchor, surroundings).iter("img"), MAX_EXAMINED_IMAGES):
        is_own = image in in_block or bool(name and name in squash(image.get("alt", "")))
        if not (is_own or _is_named(image, styles.GALLERY, surroundings)):
            continue
        if surroundings.is_foreign(image) or _links_elsewhere(image, document):
            continue
        url = _address(image, base)
        if url and not _is_badge(image, url, title, surroundings):
            yield url


def _scope(anchor: Element, surroundings: Surroundings) -> Element:
    """The object's block: the parent of the nearest one that holds the picture and the heading."""
    lineage = [*anchor.iterancestors()] or [anchor]
    shared = next((n for n, e in enumerate(lineage) if surroundings.holds_heading(e)), 2)
    return lineage[min(shared + 1, len(lineage) - 1)]


def _block_images(main: Element, surroundings: Surroundings) -> Iterator[Element]:
    block = None
    for above in main.iterancestors():
        if above.tag == "body" or surroundings.holds_heading(above):
            break
        if sum(len(text.strip()) for text in _TEXTS(above)) > MAX_GALLERY_CHARS:
            break
        block = above
    return main.itersiblings("img") if block is None else block.iter("img")


def _address(image: Element, base: str) -> str | None:
    """A thumbnail gives way to the enlargement that it names or links to."""
    shown = None if is_small(image) else image_address(image, base)
    link = next(image.iterancestors("a"), None)
    larger = [image.get(name, "") for name in _ENLARGEMENTS]
    larger += [] if link is None else [link.get("href", "")]
    enlarged = (real_address(url, base) for url in larger if _IMAGE_FILE.search(url))
    return next(filter(None, enlarged), shown[0] if shown else None)


def _links_elsewhere(image: Element, document: Document) -> bool:
    link = next(image.iterancestors("a"), None)
    href = "" if link is None else link.get("href", "")
    return not _IMAGE_FILE.search(href) and other_page(document, href) is not None


def _is_named(image: Element, cues: frozenset[str], surroundings: Surroundings) -> bool:
    for element in (image, *islice(image.iterancestors(), NAMING_DEPTH)):
        if surroundings.holds_heading(element):
            break
        if element_words(element) & cues:
            return True
    return False


def _is_badge(image: Element, url: str, title: str, surroundings: Surroundings) -> bool:
    """The words of the title are no cue: a "Logo T-shirt" has its pictures too."""
    cues = (styles.DECORATION | styles.BADGE) - name_words(title)
    path = url.split("/", 3)[-1].partition("?")[0]
    is_named = name_words(path) & cues or element_words(image) & cues
    return bool(is_named) or _is_named(image, styles.BADGE, surroundings)
