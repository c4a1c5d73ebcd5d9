"""Values that are one number, perhaps with a unit or a currency."""

from __future__ import annotations

import re
from decimal import Decimal
from functools import lru_cache

from extractors.values.currencies.signs import currency_of
from extractors.values.money import find_money
from extractors.values.numbers import NUMBER, read_number

_QUANTITY = re.compile(rf"([-−+]?)({NUMBER})\s*((?:[^\W\d]|[%°\"″'′])[^\d]{{0,19}}(?<! )[23]?|)")
_DIGIT = re.compile(r"\d")


@lru_cache(maxsize=4096)
def read_quantity(
    text: str, decimal_sign: str | None, local_currency: str | None = None
) -> tuple[Decimal, str | None] | None:
    """The number and unit of `1,380 sq ft` or `£5.20`. A range or a code such as `007` is none."""
    if len(text) > 40 or not _DIGIT.search(text):
        return None
    if text.isascii() and text.isdecimal() and len(text) < 16:
        return None if text[0] == "0" and len(text) > 1 else (Decimal(text), None)
    for money in find_money(text):
        if (money.start, money.end) == (0, len(text)):
            amount = money.amount(decimal_sign)
            unit = currency_of(money.sign, local_currency) or money.sign
            return None if amount is None else (amount, unit)
    found = _QUANTITY.fullmatch(text)
    if found is None or len(found[3].split()) > 2 or re.match(r"0\d", found[2]):
        return None
    if (number := read_number(found[2], decimal_sign)) is None:
        return None
    return -number if found[1] in ("-", "−") else number, found[3].strip() or None
