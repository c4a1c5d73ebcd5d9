"""A copy of a page that can neither run nor load anything, with values highlighted.

Nothing is filtered out of the page's markup. The copy is written anew from escaped text and a fixed
list of tags, so no attribute, style or address of the page can get into it.
"""

import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from html import escape
from itertools import groupby
from typing import NamedTuple

from lxml import etree

from extractors.document import Element

# Longer stretches with no value in them, such as menus, are folded away.
FOLD_CHARACTERS = 200
FOLDED_CHARACTERS = 3_000
MAX_DEPTH = 150

_TABLE_PARTS = frozenset("table thead tbody tfoot tr".split())
_KEPT = _TABLE_PARTS | frozenset(
    "td th caption h1 h2 h3 h4 h5 h6 p ul ol li dl dt dd blockquote b strong i em del s sub sup"
    " small".split()
)
_BLOCKS = frozenset(
    "div main article section aside header footer nav form fieldset figure figcaption address pre"
    " details summary center hr".split()
)
_UNSEEN = frozenset(
    "head script style template noscript iframe frame frameset object embed svg math canvas audio"
    " video meta link base title img input source".split()
)
_IN_UNSEEN = " or ".join(f"ancestor::{tag}" for tag in sorted(_UNSEEN))


class Value(NamedTuple):
    """`printed` is the element that shows it, and its words there, if those are known better."""

    label: str
    text: str
    xpath: str | None
    printed: tuple[Element, str] | None = None


class _Piece(NamedTuple):
    html: str
    text: str
    is_marked: bool = False


def inert_copy(root: Element, values: Sequence[Value]) -> tuple[str, set[Value]]:
    """The markup for a `body`, and the values that it highlights."""
    places: dict[Element, list[Value]] = defaultdict(list)
    for value in values:
        element = value.printed[0] if value.printed else element_at(root, value.xpath)
        if element is not None:
            places[element].append(value)
    marked: set[Value] = set()

    def copy(element: Element, depth: int) -> _Piece:
        if element.tag in _UNSEEN:
            return _Piece("", "")
        if element.tag == "br":
            return _Piece("<br>", " ")
        if depth > MAX_DEPTH:
            return _text("".join(map(str, element.itertext())))
        pieces = [_text(element.text)]
        for child in element:
            pieces += [copy(child, depth + 1), _text(child.tail)]
        text = "".join(piece.text for piece in pieces)
        if not text.strip():
            return _Piece("<td></td>" if element.tag in ("td", "th") else text[:1], text)
        if own := places.get(element):
            marked.update(own)
            pieces = _highlight(pieces, own)
        is_marked = any(piece.is_marked for piece in pieces)
        folds = is_marked and element.tag not in _TABLE_PARTS
        inner = "".join(_folded(pieces) if folds else (piece.html for piece in pieces))
        return _Piece(_wrap(element, inner), f"{text} ", is_marked)

    page = copy(root, 0)
    return "".join(_folded([page])), marked


def element_at(root: Element, xpath: str | None) -> Element | None:
    try:
        found = root.xpath(xpath) if xpath else None
    except etree.XPathError:  # a broken page can have tag names that XPath cannot spell
        return None
    return found[0] if isinstance(found, list) and found and etree.iselement(found[0]) else None


def is_seen(element: Element) -> bool:
    return all(each.tag not in _UNSEEN for each in (element, *element.iterancestors()))


def seen_text(element: Element) -> str:
    texts = element.xpath(f"descendant::text()[not({_IN_UNSEEN})]")
    return " ".join("".join(map(str, texts)).split()) if isinstance(texts, list) else ""


def _text(text: str | None) -> _Piece:
    text = re.sub(r"\s+", " ", text or "")
    return _Piece(escape(text), text)


def _highlight(pieces: list[_Piece], values: list[Value]) -> list[_Piece]:
    """Marks each value's own words, or else the whole element. Values may share a mark."""
    whole = "".join(piece.text for piece in pieces)
    words = {value: value.printed[1] if value.printed else value.text for value in values}
    labels: dict[str, list[str]] = {}
    for text in sorted(dict.fromkeys(words.values()), key=len, reverse=True):
        for index, piece in reversed(list(enumerate(pieces))):
            if _holds(piece, text):
                before, _, after = piece.text.rpartition(text)
                pieces[index : index + 1] = [_text(before), _Piece("", text, True), _text(after)]
                labels[text] = []
                break
    unplaced: list[str] = []
    for value, text in words.items():
        sharing = (own for own in labels if (text and text in own) or own == whole.strip())
        mark = text if text in labels else next(sharing, None)
        (labels[mark] if mark else unplaced).append(value.label)
    pieces = [
        piece._replace(html=_mark(escape(piece.text), labels[piece.text]))
        if piece.is_marked and not piece.html
        else piece
        for piece in pieces
    ]
    if unplaced:
        return [_Piece(_mark("".join(piece.html for piece in pieces), unplaced), whole, True)]
    return pieces


def _holds(piece: _Piece, text: str) -> bool:
    return bool(text) and text in piece.text and piece.html == escape(piece.text)


def _mark(inner: str, labels: list[str]) -> str:
    distinct = {label.casefold(): label for label in labels}.values()
    return f'<mark data-label="{escape(", ".join(distinct))}">{inner}</mark>'


def _folded(pieces: list[_Piece]) -> Iterator[str]:
    for is_marked, group in groupby(pieces, lambda piece: piece.is_marked):
        run = list(group)
        text = " ".join("".join(piece.text for piece in run).split())
        if is_marked or len(text) <= FOLD_CHARACTERS:
            yield "".join(piece.html for piece in run)
        else:
            shown = escape(text[:FOLDED_CHARACTERS]) + "…" * (len(text) > FOLDED_CHARACTERS)
            yield f"<details><summary>{escape(text[:70])}…</summary>{shown}</details>"


def _wrap(element: Element, inner: str) -> str:
    tag = str(element.tag)
    if tag in _KEPT:
        span = re.fullmatch(r"[1-9][0-9]?", element.get("colspan", ""))
        return f"<{tag}{f' colspan={span[0]}' if span else ''}>{inner}</{tag}>"
    return f"<div>{inner}</div>" if tag in _BLOCKS else f"{inner} "
