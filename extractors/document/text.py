"""Text as a reader sees it."""

from __future__ import annotations

import re
import unicodedata

from lxml import etree

from extractors.document.parsing import Element

BLOCKS = frozenset(
    """address article aside blockquote body br caption center dd details dialog div dl dt
    fieldset figcaption figure footer form h1 h2 h3 h4 h5 h6 header hr html legend li main menu
    nav ol option p pre section summary table tbody td tfoot th thead tr ul""".split()
)
NOT_TEXT = frozenset(
    "head script style noscript template svg iframe object canvas video audio map textarea".split()
)

_HIDING_STYLE = re.compile(r"display\s*:\s*none|visibility\s*:\s*hidden", re.I)
# Soft hyphens, zero-width spaces, direction marks and icon fonts' private characters.
_INVISIBLE = re.compile("[\xad\u200b\u200e\u200f\u202a-\u202e\u2066-\u2069\ufeff\ue000-\uf8ff]")
_NOT_ALPHANUMERIC = re.compile(r"[\W_]+")


def tidy(text: str) -> str:
    """One space between words, and nothing that does not show."""
    return " ".join((text if text.isascii() else _INVISIBLE.sub("", text)).split())


def squash(text: str) -> str:
    """Letters and digits only, in lower case: how two texts are compared."""
    return _NOT_ALPHANUMERIC.sub("", unicodedata.normalize("NFC", text).lower())


def is_hidden(element: Element) -> bool:
    style = element.get("style")
    return element.get("hidden") is not None or bool(style and _HIDING_STYLE.search(style))


def text_of(element: Element) -> str:
    """The element's text, with a space where blocks meet and without its hidden parts."""
    if not len(element):
        return tidy(element.text or "")
    parts: list[str] = []
    walk = etree.iterwalk(element, events=("start", "end"))
    for event, node in walk:
        if node.tag in BLOCKS:
            parts.append(" ")
        if event == "end":
            parts.append("" if node is element else node.tail or "")
        elif node is not element and (node.tag in NOT_TEXT or is_hidden(node)):
            walk.skip_subtree()
        else:
            parts.append(node.text or "")
    return tidy("".join(parts))
