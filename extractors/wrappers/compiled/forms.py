"""What is compared of a text: the template's words as they are, and of a value only its kind."""

from __future__ import annotations

import re
from collections.abc import Callable, Container, Sequence
from functools import lru_cache
from typing import NamedTuple

from extractors.candidates.layouts.colons import COLON
from extractors.candidates.layouts.proposal import HAS_WORD, MAX_LABEL_CHARS, clean_label
from extractors.candidates.stock.notices import MAX_NOTICE_CHARS
from extractors.candidates.unlabelled import PROSE_CHARS
from extractors.document.outline import GAP, Run
from extractors.values.money import find_money
from extractors.values.stock import read_stock

PROSE, TEXT, MARK, SOME_LABEL = "<prose>", "<text>", "<mark>", "<label>:"
PLAIN_FORMS = frozenset((PROSE, TEXT, MARK))
MAX_CLIMB = 3

_ONES = str.maketrans("0123456789", "0" + "1" * 9)
_NUMBER = re.compile(r"\d(?:[\d.,' ]*\d)?")


class Texts(NamedTuple):
    """A page's texts in order. `step` tells how far each is from the one before."""

    paths: Sequence[str]
    forms: Sequence[str]
    step: Callable[[int], str]


def lead_of(text: str) -> str:
    """The text up to the colon that ends a label, if it has one."""
    colon = COLON.search(text, 0, MAX_LABEL_CHARS + 8)
    return text[: colon.end()] if colon else ""


def form_of(text: str, words: Container[str]) -> str:
    """`Price: $10.73` is `Price: $0`, and `Colour: red` is `Colour:<text>`."""
    if text in words:
        return text
    lead = lead_of(text)
    if lead and lead not in words:
        if clean_label(lead):
            return SOME_LABEL + _kind_of(text[len(lead) :], True)
        return _kind_of(text, not HAS_WORD.search(lead))
    return lead + _kind_of(text[len(lead) :], bool(lead))


def _kind_of(text: str, is_labelled: bool) -> str:
    if len(text) > PROSE_CHARS:
        return PROSE
    return _kind_of_short(text.translate(_ONES), is_labelled)


@lru_cache(maxsize=16384)
def _kind_of_short(text: str, is_labelled: bool) -> str:
    """A label says by itself whether its value is about stock."""
    if not HAS_WORD.search(text):
        return MARK
    if _NUMBER.search(text) and any(find_money(text)):
        return _NUMBER.sub("0", text)
    is_stock = not is_labelled and len(text) <= MAX_NOTICE_CHARS and read_stock(text)
    return "<stock>" if is_stock else TEXT


def step_to(runs: Sequence[Run], at: int) -> str:
    """How many elements open between the text before and this one. It tells a cell from a row."""
    if runs[at].text == GAP:
        return ""
    node, climbed = runs[at].node, 0
    while node.start == at and node.parent and climbed < MAX_CLIMB:
        node, climbed = node.parent, climbed + 1
    return str(climbed)


def _neighbour(offset: int) -> Callable[[Texts, int], str]:
    def describe(texts: Texts, at: int) -> str:
        there = at + offset
        return (
            f"{texts.forms[there]} at {texts.paths[there]}" if 0 <= there < len(texts.paths) else ""
        )

    return describe


def _neighbouring_path(offset: int) -> Callable[[Texts, int], str]:
    return lambda texts, at: texts.paths[at + offset] if 0 <= at + offset < len(texts.paths) else ""


def _last_words(texts: Texts, at: int) -> str:
    worded = (texts.forms[n] for n in range(at - 1, -1, -1) if texts.forms[n][0] != "<")
    return next(worded, "")


# What may tell two texts of one form and path apart, the plainest first.
SURROUNDINGS: dict[str, Callable[[Texts, int], str]] = {
    "step": lambda texts, at: texts.step(at),
    "path before": _neighbouring_path(-1),
    "path after": _neighbouring_path(1),
    "step after": lambda texts, at: texts.step(at + 1) if at + 1 < len(texts.paths) else "",
    "is first": lambda texts, at: str(texts.paths.index(texts.paths[at]) == at),
    "is alone": lambda texts, at: str(texts.paths.count(texts.paths[at]) == 1),
    "before": _neighbour(-1),
    "after": _neighbour(1),
    "last words": _last_words,
    "second before": _neighbour(-2),
    "second after": _neighbour(2),
}
