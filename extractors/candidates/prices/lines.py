"""The lines in which an amount may stand, however the tags cut it up, and their labels."""

from __future__ import annotations

import re
from collections.abc import Iterator
from functools import lru_cache
from itertools import pairwise

from extractors.candidates.prices.cues import price_style
from extractors.document.outline import Node, Outline, Run
from extractors.document.places import CONTROL, SMALL
from extractors.values import words
from extractors.values.money import find_money, with_cents

_SIGNS = ("€", "$", "£")
DIGIT = re.compile(r"\d")
_CENTS = re.compile(r"([.,]?) ?(\d\d)(\D{0,4})")
_SIGN_AND_CENTS = re.compile(r"([€$£]) ?(\d\d)")
_MILLS = re.compile(r"([.,]?)(\d\d\d)(\D{0,4})")
_ENDS_IN_WHOLE_AMOUNT = re.compile(r"(?<![\d.,])(\d+(?:[., ]\d{3})*) ?([.,]?|[€$£])$")


def lines_with_digits(outline: Outline, start: int = 0) -> Iterator[list[Run]]:
    """Lines, except that a sign or cents in a block of their own stay with the amount."""
    runs, has_digit = outline.runs, False
    for last, run in pairwise(runs[start:]):
        has_digit = has_digit or DIGIT.search(last.text) is not None
        is_same_control = not (run.node.looks ^ last.node.looks) & CONTROL
        if is_same_control and run.node.hidden_by is last.node.hidden_by:
            if run.line == last.line:
                continue
            if len(last.text) <= 3 and last.start == start and _reads_as_sign(last.text):
                continue
            if len(run.text) <= 3 and last.text[-1] in "0123456789,." and _is_tail(run, last):
                continue
        if has_digit:
            yield runs[start : run.start]
        start, has_digit = run.start, False
    if has_digit or (runs and DIGIT.search(runs[-1].text)):
        yield runs[start:]


@lru_cache(maxsize=1024)
def _reads_as_sign(text: str) -> bool:
    return not DIGIT.search(text) and any(find_money(f"{text}100 {text}"))


def _is_tail(run: Run, last: Run) -> bool:
    if not (_CENTS.fullmatch(run.text) or _reads_as_sign(run.text)):
        return False
    return common_node([last, run]).end - last.start <= 4 and price_style(run.node).price


def line_text(runs: list[Run]) -> tuple[str, list[int], bool]:
    """The line, where each run starts in it, and whether it is as printed."""
    if len(runs) == 1:
        return runs[0].text, [0], True
    text, offsets, is_verbatim = "", [], True
    for run in runs:
        piece = run.text if run.is_glued or not text else f" {run.text}"
        is_raised = bool(run.node.looks & SMALL)
        cents = _CENTS.fullmatch(run.text) if text else None
        if text and is_raised and (mills := _MILLS.fullmatch(run.text)):
            cents = mills
        whole = _ENDS_IN_WHOLE_AMOUNT.search(text[-24:]) if cents else None
        # In `£50 £60` the second sign opens another amount; in `19€99` it is the decimal point.
        if whole and whole[2] in _SIGNS and text[: -len(whole[0])].rstrip().endswith(whole[2]):
            whole = None
        if (
            cents
            and whole
            and (run.is_glued or run.node.tag == "sup" or price_style(run.node).price)
        ):
            sign = whole[2] if whole[2] in _SIGNS else ""
            is_verbatim = False
            text = text[: len(text) - len(whole[0])] + whole[1]
            piece = with_cents(whole[1], cents[2]).removeprefix(whole[1]) + sign + cents[3]
        elif (split := _SIGN_AND_CENTS.fullmatch(run.text)) and _takes_cents(text, run):
            is_verbatim, piece = False, split[1] + split[2]
        elif run.is_glued and text[-1:].isalnum():
            piece = f" {piece}"
        offsets.append(len(text) + piece.startswith(" "))
        text += piece
    return text, offsets, is_verbatim


def _takes_cents(text: str, run: Run) -> bool:
    """Whether a run such as `€99` ends the amount that the text has begun."""
    whole = _ENDS_IN_WHOLE_AMOUNT.search(text[-24:])
    if not whole or whole[2] or any(money.end == len(text) for money in find_money(text)):
        return False
    is_styled = run.is_glued and whole[0] == text and price_style(run.node).price
    return is_styled or run.node.tag == "sup"


def label_above(outline: Outline, first: Run, title: range) -> str:
    """The cell or short line before, when the two stand together."""
    previous = outline.runs[first.start - 1]
    if len(previous.text) > 30 or DIGIT.search(previous.text):
        return ""
    if previous.start in title or previous.node.looks & CONTROL:
        return ""
    earlier = outline.runs[previous.start - 1]
    if earlier.line == previous.line and not previous.text.endswith(":"):
        if any(find_money(earlier.text)):
            return ""  # the words belong to that amount
    common = common_node([previous, first])
    if previous.text.endswith(":") or common.tag in ("tr", "dl"):
        return previous.text
    if previous.start - common.start <= 1 and common.end - common.start <= 8:
        return outline.text(previous.start if common.start in title else common.start, first.start)
    return ""


def label_below(outline: Outline, line: list[Run]) -> str:
    """The caption of a tile that is one figure, if it says that the figure is no price."""
    tile = next((n for n in line[0].node.lineage(4) if n.end > line[-1].end), None)
    if tile is None or tile.start != line[0].start or tile.end - line[-1].end > 2:
        return ""
    caption = outline.runs[line[-1].end].text
    return caption if words.STATISTIC.search(caption.lower()) else ""


def common_node(runs: list[Run]) -> Node:
    return runs[0].node.around(runs[-1].start)
