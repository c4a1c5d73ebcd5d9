"""A page's own words on stock, and its button to buy."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass
from functools import lru_cache
from typing import NamedTuple

from extractors.candidates.candidate import Candidate, node_hints, slot_locator
from extractors.candidates.zones import OWN
from extractors.document.outline import Node, Outline, Run, style_words
from extractors.document.places import CONTROL, LINK
from extractors.document.text import squash
from extractors.values import styles, words
from extractors.values.stock import is_stock_label, read_stock

# How many runs after the title the stock notice and the quantity field are looked for.
OFFER_REACH = 120
STOCK_REACH_ABOVE = 8
MAX_NOTICE_CHARS, MAX_NON_ASCII_NOTICE_CHARS = 40, 24
# An element that is named for stock may hold a sentence.
MAX_STYLED_NOTICE_CHARS = 100
MAX_BUTTON_CHARS = 30
MAX_NOTICE_RUNS = 4


@dataclass(slots=True, kw_only=True)
class Notice(Candidate):
    """It `is_styled` if its element is named for stock, and `is_vague` if it says "unavailable".

    One whose class is its message, as `sold-out` is, `may_be_unseen`: style sheets switch those.
    """

    is_styled: bool
    is_vague: bool
    may_be_unseen: bool


class BuyButton(NamedTuple):
    """It may be a button to apply, or a quantity field. Only a button that works `is_enabled`."""

    at: int
    is_enabled: bool


def stock_notices(outline: Outline, zones: bytearray, title: range) -> list[Notice]:
    name, notices, taken = outline.text(title.start, title.stop), [], 0
    for run in outline.runs[max(0, title.start - STOCK_REACH_ABOVE) : title.start + OFFER_REACH]:
        if zones[run.start] != OWN:
            continue
        node = run.node
        is_shown = node.hidden_by is None or node.hidden_by.holds(title.start)
        is_choice = node.tag in ("option", "label") or node.looks & LINK
        if not is_shown or is_choice:
            continue
        if run.start < taken or run.start in title or run.text == name:
            continue
        limit = MAX_NOTICE_CHARS if run.text.isascii() else MAX_NON_ASCII_NOTICE_CHARS
        if len(run.text) > MAX_STYLED_NOTICE_CHARS:
            continue
        holder = _stock_element(run)
        if holder is None and len(run.text) > limit:
            continue
        # The count may have an element of its own: `<b>0</b> in stock`.
        line = _line_of(outline, run, holder or node)
        text = " ".join(part.text for part in line)
        if is_stock_label(text) and (answer := outline.runs[run.end : run.end + 1]):
            if squash(answer[0].text) in words.NO:
                text = f"{text}: {answer[0].text}"
        if stock := read_stock(text, is_labelled=holder is not None) or read_stock(run.text):
            named = run if read_stock(run.text) else line[0]
            notices.append(_notice(stock, named, text, holder is not None))
            taken = line[-1].end
    return notices


def _stock_element(run: Run) -> Node | None:
    small = (node for node in run.node.lineage(2) if node.end - node.start <= MAX_NOTICE_RUNS)
    return next((node for node in small if style_words(node) & styles.STOCK), None)


def _line_of(outline: Outline, run: Run, holder: Node) -> list[Run]:
    """The run, with the bare counts that stand beside it in its element."""
    if holder.end - holder.start > MAX_NOTICE_RUNS or holder.end - holder.start == 1:
        return [run]
    parts = outline.shown_runs(holder.start, holder.end, run.node)
    is_counted = sum(part.text.strip("()").isdecimal() for part in parts) == 1
    return parts if is_counted and all(part.line == run.line for part in parts) else [run]


def _notice(stock: str, run: Run, text: str, is_styled: bool) -> Notice:
    node = run.node
    return Notice(
        value=stock,
        source="text",
        locator=slot_locator(node.path),
        hints=node_hints(node),
        slot=node.path,
        start=run.start,
        end=run.end,
        is_styled=is_styled,
        is_vague=words.UNAVAILABLE.search(text.lower()) is not None,
        may_be_unseen=any(style_words(near) & styles.SOLD_OUT for near in node.lineage(2)),
    )


def buy_button(outline: Outline, zones: bytearray, title_at: int) -> BuyButton | None:
    """Where the first stands, and whether any is enabled."""
    buttons = _buy_buttons(outline, zones, title_at)
    if (first := next(buttons, None)) is None or first.is_enabled:
        return first
    return first._replace(is_enabled=any(button.is_enabled for button in buttons))


def _buy_buttons(outline: Outline, zones: bytearray, title_at: int) -> Iterator[BuyButton]:
    near = range(max(0, title_at), min(len(zones), title_at + OFFER_REACH))
    for run in outline.runs[near.start :]:
        if run.node.looks & (LINK | CONTROL) and zones[run.start] == OWN:
            if len(run.text) <= MAX_BUTTON_CHARS and takes_offer(run.text):
                yield BuyButton(run.start, _is_enabled(run.node, title_at))
    for field in outline.fields:
        if field.start in near and zones[field.start - 1] == OWN:
            get = field.element.get
            if takes_offer(f"{get('value', '')} {get('alt', '')}"):
                yield BuyButton(field.start, _is_enabled(field, title_at))
            elif get("value") == "1" and get("type", "text") in ("text", "number"):
                yield BuyButton(field.start, False)


def _is_enabled(node: Node, title_at: int) -> bool:
    if node.hidden_by and not node.hidden_by.holds(title_at):
        return False
    return not any(
        near.element.get("disabled") is not None
        or near.element.get("aria-disabled") == "true"
        or "disabled" in near.element.get("class", "").split()
        for near in node.lineage(3)
    )


@lru_cache(maxsize=4096)
def takes_offer(text: str) -> bool:
    return words.TAKE_OFFER.search(text.lower()) is not None
