"""The numbers in a page's lines with the words round them, and those that cannot be a price."""

from __future__ import annotations

import re
from bisect import bisect_left, bisect_right
from collections.abc import Iterator, Sequence
from functools import lru_cache
from typing import NamedTuple

from extractors.candidates.prices.cues import price_style, says_before_tax, says_for_members
from extractors.candidates.prices.lines import (
    DIGIT,
    common_node,
    label_above,
    label_below,
    line_text,
    lines_with_digits,
)
from extractors.document.outline import Node, Outline, Run
from extractors.values import words
from extractors.values.money import Money, find_money

MAX_LINE_CHARS = 300
# Of the lines with digits, so many are weighed on each side of the title.
MAX_LINES = 2000
# Only a line this short may hold a price with no currency, or with an unsure sign.
MAX_BARE_LINE_CHARS = 40

_RANGE = re.compile(words.RANGE_LINK)
_UPPER_END = re.compile(rf" ?(?:{words.RANGE_LINK}) ?\d[\d.,]*[kK]?(?![\d.,]| ?%)")
_HAS_CENTS = re.compile(r"[.,]\d\d$")
_LEADING_ZERO = re.compile(r"0\d")
_PHONE_OR_DATE = re.compile(
    r"\+ ?\d|\(\d{2,4}\) ?\d|\d[-/.]\d{1,4}[-/]\d|\d\.\d\d?\.\d\d|\d{3}\.\d{3}\.\d{4}|\d:\d\d"
)
_ZIP_CODE = re.compile(r", [A-Z]{2} \d{5} ?.$")
_WORD = re.compile(r"[^\W\d_]+")


class Figure(NamedTuple):
    """A number in a line. `before` is in lower case, and may be a label above the line."""

    money: Money
    runs: list[Run]
    line: str
    before: str
    after: str
    is_verbatim: bool
    is_label_in_line: bool
    fills_its_runs: bool
    is_for_members: bool

    @property
    def digits_node(self) -> Node:
        return next((r.node for r in self.runs if DIGIT.search(r.text)), common_node(self.runs))


def find_figures(outline: Outline, title: range) -> Iterator[Figure]:
    lines = [runs for runs in lines_with_digits(outline) if len(runs) <= MAX_LINE_CHARS]
    at = bisect_left(lines, title.start, key=lambda runs: runs[0].start)
    near = lines[max(0, at - MAX_LINES) : at + MAX_LINES]
    return (figure for runs in near for figure in _figures_in_line(outline, runs, title))


def _figures_in_line(outline: Outline, runs: list[Run], title: range) -> Iterator[Figure]:
    text, offsets, is_verbatim = line_text(runs)
    found = amounts_in(text) if len(text) <= MAX_LINE_CHARS else []
    # The object's name is no label, whatever words it has.
    beyond_title = title.stop - runs[0].start
    opening = offsets[beyond_title] if 0 < beyond_title < len(runs) else 0
    title_in_line = title.start - runs[0].start
    closing = offsets[title_in_line] if 0 < title_in_line < len(runs) else len(text)
    for index, money in enumerate(found):
        first, last = bisect_right(offsets, money.start) - 1, bisect_left(offsets, money.end)
        start = max(found[index - 1].end if index else 0, opening * (opening <= money.start))
        before, is_last = text[start : money.start].strip(), index + 1 == len(found)
        stop = len(text) if is_last else found[index + 1].start
        after = text[money.end : closing if money.end <= closing < stop else stop]
        if index and _RANGE.fullmatch(before):
            continue  # a range gives its lower end
        is_for_members = says_for_members(after, is_last)
        if index and says_for_members(before, False):
            before = ""
        if index + 2 == len(found) and _RANGE.fullmatch(after.strip()):
            after = text[found[-1].end :]  # the unit of a range follows its upper end
        elif upper := _UPPER_END.match(after):
            after = after[upper.end() :]
        elif not is_last and _is_label(after):
            after = ""
        if not index and text[: money.start].endswith(" - "):
            before = before[:-2]  # a dash between a name and its price is no minus
        is_label_in_line = bool(before)
        if not money.start and runs[0].start:
            before = label_above(outline, runs[0], title) or label_below(outline, runs)
        end = offsets[last] if last < len(runs) else len(text)
        yield Figure(
            money,
            runs[first:last],
            text,
            before[-40:].lower(),
            after,
            is_verbatim and money.digits in text,
            is_label_in_line,
            text[offsets[first] : end].strip() == text[money.start : money.end],
            is_for_members,
        )


@lru_cache(maxsize=4096)
def amounts_in(line: str) -> list[Money]:
    if (found := list(find_money(line))) or len(line) > MAX_BARE_LINE_CHARS:
        return [money for money in found if not _is_by_price_level(line, money)]
    numbers = list(find_money(line, allow_bare=True, in_price=True))
    if _is_phone_or_date(line, numbers):
        return []
    return [money for money in numbers if money.sign] or numbers


def is_something_else(figure: Figure, is_claimed: bool) -> bool:
    """Whether the words round a number with no sure currency make it a year, a share or a size."""
    money, after = figure.money, figure.after
    if after.lstrip().startswith(("%", "％")):
        return True
    if figure.is_label_in_line and not (is_claimed or money.is_certain or has_cents(money)):
        if not _may_lead_to_price(figure.before):
            return True
    if not after.strip() or words.PER_UNIT.match(after) or (is_claimed and len(after) < 8):
        return False
    is_about_tax = words.TAX_INCLUDED.search(after.lower()) or says_before_tax(after.lower())
    return not (is_about_tax or (figure.fills_its_runs and price_style(figure.digits_node).price))


def _is_label(between: str) -> bool:
    """Whether the words between two amounts tell of the second."""
    return between.strip().lower() in ("save", "you save") or (
        between.rstrip().endswith(":") and not words.PER_UNIT.match(between)
    )


def has_cents(money: Money) -> bool:
    return _HAS_CENTS.search(money.digits) is not None


def _is_phone_or_date(line: str, numbers: Sequence[Money]) -> bool:
    """For a line in which no number has a currency."""
    has_zero = any(_LEADING_ZERO.match(number.digits) for number in numbers)
    return has_zero or bool(_PHONE_OR_DATE.search(line) or words.CONTACT.search(line.lower()))


def _is_by_price_level(line: str, money: Money) -> bool:
    """The `$$` that rates a restaurant is no sign of the postcode or count before it."""
    sign = line[money.end - 1]
    is_repeated = line.startswith(sign, money.end) and not any(map(str.isdigit, line[money.end :]))
    return sign in "$€£" and (is_repeated or bool(_ZIP_CODE.search(line, 0, money.end)))


def _may_lead_to_price(before: str) -> bool:
    """Whether a bare whole number may follow these words of its line, as in `from 20`."""
    found = _WORD.findall(before)
    if not found:
        return not before.endswith(("#", "№"))
    if before.endswith((":", ")")) or words.PRICE.search(found[-1]):
        return bool(words.PRICE.search(before) or len(found) == 1)
    is_sole = len(found) == 1 or words.PRICE.search(before) or words.FROM.match(before)
    leads = (words.FROM, words.CURRENT_PRICE, words.FORMER_PRICE)
    return bool(is_sole) and any(lead.search(" ".join(found[-3:])) for lead in leads)


def is_part_payment(before: str, after: str) -> bool:
    """An instalment, or a sum that is taken off the price."""
    return bool(
        words.INSTALMENTS_BEFORE.search(before)
        or words.INSTALMENTS_AFTER.match(after)
        or words.TAKEN_OFF.fullmatch(after)
    )
