"""What the elements round a text call it, though no label is printed."""

from __future__ import annotations

import re
from functools import lru_cache
from urllib.parse import parse_qsl

from extractors.candidates.page_candidates import PageCandidates
from extractors.document import Element
from extractors.document.outline import Outline, Run, own_test_id
from extractors.document.text import squash
from extractors.learning.tidying.identifiers import telling_words

REACH = 3

_NAMING_ATTRIBUTES = ("aria-label", "title", "data-label", "data-th", "data-title", "data-field")
_PLAIN_NAME = re.compile(r"[^\W\d_]{2,}(?:[ _-][^\W\d_]+){0,2}:?")
_ICON = re.compile(r"(?:^|[\s#/_-])(?:icon|ico|fa|bi|mdi)[_-]+([a-z-]{3,})")
# Parts of an address that say nothing of what it leads to.
_ROUTES = frozenset("search results browse wiki shop store catalog collections products".split())


def note_clues(outline: Outline, page: PageCandidates) -> None:
    """Only learning needs these, so finding the candidates leaves them out."""
    for text in page.unlabelled.texts:
        if clues := _clues(outline.runs[text.start]):
            page.unlabelled.clues[text.start] = clues


def _clues(run: Run) -> dict[str, str]:
    """By kind, the nearest clue on an element that holds no other text."""
    clues: dict[str, str] = {}
    for node in run.node.lineage(REACH):
        if node.end - node.start > 1:
            break
        element = node.element
        icon = _icon_of(element) if len(element) else None
        found = {
            "caption": _caption(element, run) or (icon is not None and _caption(icon, run)),
            "test id": (test_id := own_test_id(node)) and telling_words(test_id),
            "link": node.tag == "a" and _kind_of_target(element.get("href", "")),
            "icon": icon is not None and _pictured(icon),
        }
        clues = {kind: name for kind, name in found.items() if name} | clues
    return clues


def _icon_of(element: Element) -> Element | None:
    first = element[0]
    is_wordless = not (first.text or "").strip() and (first.tag != "span" or not len(first))
    return first if first.tag in ("img", "svg", "i", "span") and is_wordless else None


def _caption(element: Element, run: Run) -> str:
    for name in filter(None, map(element.get, (*_NAMING_ATTRIBUTES, "alt"))):
        if _PLAIN_NAME.fullmatch(name) and squash(run.text) not in squash(name):
            return " ".join(re.findall(r"[^\W_]+", name.lower()))
    return ""


def _pictured(icon: Element) -> str:
    found = _ICON.search(icon.get("class", ""))
    return telling_words(found[1]) if found else ""


@lru_cache(maxsize=4096)
def _kind_of_target(href: str) -> str:
    """`/author/7` and `/search?author=7` both lead to an author."""
    path, _, query = re.sub(r"^(?:\w+:)?//[^/]*|#.*", "", href).partition("?")
    folders = path.strip("/").split("/")[:-1]
    keys = [key for key, _ in parse_qsl(query)]
    names = (*reversed(folders), *(keys if len(keys) == 1 else ()))
    plain = (name for name in names if name.isalpha() and len(name) > 3 and name not in _ROUTES)
    return telling_words(next(plain, ""))
