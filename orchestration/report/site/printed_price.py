"""Where a page prints a price, and how it spells it."""

import re
from decimal import Decimal
from itertools import chain, islice

from extractors.document import Element
from extractors.values.money import find_money
from orchestration.report.site.inert_page import is_seen, seen_text

# A sign, the whole amount and its cents may each have an element of their own.
LEVELS_UP = 3
# A longer text is prose, or holds other things.
MAX_LINE_CHARACTERS = 80

_BARE_NUMBER = re.compile(r"[\d\s.,]+")


def printed_around(element: Element, amount: Decimal) -> tuple[Element, str] | None:
    """The nearest element that holds all of a price which starts in `element`."""
    for holder in chain([element], islice(element.iterancestors(), LEVELS_UP)):
        if spelling := _spelling(seen_text(holder), amount, allow_bare=True):
            return holder, spelling
    return None


def printed_anywhere(
    root: Element, title: Element | None, amount: Decimal
) -> tuple[Element, str] | None:
    """For a price that was read from markup. The first after the title is the likeliest."""
    elements = list(root.iter())
    start = elements.index(title) if title is not None else 0
    digit = f"{amount:f}"[0]
    for element in (*elements[start:], *reversed(elements[:start])):
        own = "".join(filter(None, (element.text, *(child.tail for child in element))))
        if digit not in own or not is_seen(element):
            continue
        is_bare = _BARE_NUMBER.fullmatch(own)  # its sign may stand in the element beside it
        for holder in chain([element], islice(element.iterancestors(), 1 if is_bare else 0)):
            text = seen_text(holder)
            if len(text) <= MAX_LINE_CHARACTERS and (spelling := _spelling(text, amount, False)):
                return holder, spelling
    return None


def _spelling(text: str, amount: Decimal, allow_bare: bool) -> str | None:
    for money in find_money(text, allow_bare, in_price=True):
        has_raised_cents = re.sub(r"\D", "", money.digits) == f"{amount * 100:.0f}"
        if has_raised_cents or amount in map(money.amount, ".,"):
            return text[money.start : money.end]
    return None
