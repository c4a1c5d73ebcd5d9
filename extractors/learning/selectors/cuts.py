"""The ways to take a value out of a longer text."""

from __future__ import annotations

import re
from collections.abc import Iterator
from typing import NamedTuple

from extractors.corrections import AddedField
from extractors.corrections.parts import items_in
from extractors.document.text import tidy
from extractors.learning.examples.proposals import MAX_LABEL_CHARS, cutting_regexes
from extractors.learning.examples.steps import literal
from extractors.learning.selectors.objects import IMAGE, READ_COLUMNS, SampledObject, unspaced
from extractors.tuning import SELECTOR
from extractors.values import FieldType

_TOKEN = r"[^\W\d]+|\d+|\S"
# A currency's sign before an amount, and after one.
_SIGNS = (r"([^\d\s.,]+)\s*\d", r"\d\s*([^\d\s.,–-]+)")
_AMOUNT = r"(\d+(?:[.,\s]\d+)*)"
# The first in a text, the two ends of a range, and the last in a text.
_AMOUNTS = (_AMOUNT, rf"{_AMOUNT}\D*[-–—]", rf"[-–—]\D*{_AMOUNT}", rf"{_AMOUNT}\D*$")
# The first and the last of a `srcset`, and a style's background.
_ADDRESSES = (r"^(\S+)\s", r"(\S+)\s+[\d.]+[wx]$", r"""url\(["']?([^"')]+)""")
# As in `259€95`.
_SIGN_FOR_POINT = re.compile(r"\d([^\w\s.,])\d\d$")


class Cut(NamedTuple):
    """XPath functions that `open` before a path and `close` after it, a `regex`, or a `type`."""

    cost: float = 0.0
    open: str = ""
    close: str = ""
    regex: str | None = None
    type: FieldType | None = None

    def rule(self, column: str, path: str) -> AddedField:
        xpath = f"{self.open}{path}{self.close}"
        return AddedField(column, xpath=xpath, regex=self.regex, type=self.type)


def cuts_of(text: str, column: str, found: SampledObject) -> Iterator[Cut]:
    shown = found.columns[column]
    is_whole = unspaced(text) == unspaced(shown.values[0])
    # Only a fixed column's correction takes the amount out of the words around it.
    if is_whole or (column in (IMAGE, *READ_COLUMNS) and found.are_values(column, [text])):
        yield Cut()
        return
    if len(shown.values) > 1 and found.are_values(column, items_in(text)):
        yield Cut(SELECTOR.substring, type="list")
        return
    if column == "currency":
        yield Cut(SELECTOR.substring, "translate(", ", '0123456789., ', '')")
        yield from (Cut(SELECTOR.regex, regex=regex) for regex in _SIGNS)
    if shown.is_amount:
        if split := _SIGN_FOR_POINT.search(text):
            yield Cut(SELECTOR.substring, "translate(", f", {literal(split[1])}, '.')")
        yield from (Cut(SELECTOR.regex, regex=regex) for regex in _AMOUNTS)
    if column == IMAGE:
        yield from (Cut(SELECTOR.regex, regex=r) for r in _ADDRESSES if re.search(r, text))
    if column == IMAGE or shown.is_amount:
        return
    kind: FieldType | None = "list" if len(shown.values) > 1 else None
    for value in dict.fromkeys(map(tidy, (shown.values[0], shown.text))):
        if value and (start := text.find(value)) >= 0:
            end = text.rfind(last := shown.values[-1]) + len(last) if kind else start + len(value)
            yield from (cut._replace(type=kind) for cut in _substrings(text[:start], text[end:]))
            added = AddedField(column, example=value)
            regexes = [] if kind else cutting_regexes(added, value, text)
            yield from (Cut(SELECTOR.regex, regex=regex) for regex in regexes if regex)


def _substrings(before: str, after: str) -> Iterator[Cut]:
    """By the words on either side. A number there would differ on the next page."""
    words = re.split(r"\d", before)[-1].strip()[-MAX_LABEL_CHARS:]
    leads = [words, *re.findall(_TOKEN, words)[-1:]] if before else [""]
    tails = [""]
    if after:
        next_word = re.match(r" ?(?:[^\W\d]+|[^\d\s])?", after)
        tails = [next_word[0], next_word[0].strip()] if next_word else []
    for lead in dict.fromkeys(leads):
        for tail in dict.fromkeys(tails):
            if bool(lead) != bool(before) or bool(tail) != bool(after) or not lead + tail:
                continue
            opening = "substring-before(" * bool(tail) + "substring-after(" * bool(lead)
            closing = "".join(f", {literal(mark)})" for mark in (lead, tail) if mark)
            yield Cut(SELECTOR.substring, f"normalize-space({opening}", f"{closing})")
