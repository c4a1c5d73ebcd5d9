"""An object's own pictures: those of its gallery, its markup and its scripts."""

from __future__ import annotations

from extractors.candidates.images.addresses import real_address
from extractors.candidates.images.gallery import gallery_addresses
from extractors.candidates.images.main_image import is_decoration
from extractors.candidates.images.sizes import distinct_pictures
from extractors.document import Element
from extractors.document.links import base_url
from extractors.wrappers.reader import ReadPage

MAX_IMAGES = 50


def shown_pictures(read: ReadPage, with_gallery: bool) -> list[str]:
    document, main = read.outline.document, read.values.main_image
    element: Element | None = None
    if main and main.source == "attribute":
        (element,) = document.root.xpath(main.locator.xpath)
    title = read.values.value("title") or ""
    return list(
        dict.fromkeys(gallery_addresses(document, element, read.heading, title, with_gallery))
    )


def _may_have_gallery(read: ReadPage) -> bool:
    """Not if no sampled page had one, and this has no picture at a new place or by the main one."""
    compiled = read.rules.compiled
    if not (compiled and read.is_compiled) or "gallery" in compiled.searches:
        return True
    roles = [compiled.images.get(image.path) for image in read.outline.images]
    return None in roles or roles.count(True) > 1


def read_images(read: ReadPage) -> list[str]:
    """Each picture once, the main one first."""
    outline, page, rules, values, _ = read
    base = base_url(outline.document)
    # The user's selector replaces whatever was found.
    selected = (fact for fact in values.facts if fact.candidate.source == "selector")
    if added := [fact.value for fact in selected if fact.label == "image"]:
        return distinct_pictures(filter(None, (real_address(a, base) for a in added)))[:MAX_IMAGES]
    main = values.main_image
    is_shown, shown = (
        main is not None and main.source == "attribute",
        shown_pictures(read, _may_have_gallery(read)),
    )
    listed = [
        url
        for written in page.embedded.images
        if written not in rules.shared_images and (url := real_address(written, base))
    ]
    # A page with no picture of its own often offers the site's logo for sharing.
    if main and not is_shown and not is_decoration(main.value):
        listed[:0] = filter(None, [real_address(main.value, base)])
    # The markup knows the main picture best, unless it agrees with the page.
    agrees = len(distinct_pictures([*shown[:1], *listed])) == len(distinct_pictures(listed))
    urls = [*shown, *listed] if is_shown and agrees else [*listed, *shown]
    return distinct_pictures(urls)[:MAX_IMAGES]
