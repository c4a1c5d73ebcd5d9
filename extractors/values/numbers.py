"""Numbers as sites write them, with the decimal sign decided once per site."""

from __future__ import annotations

import re
import unicodedata
from collections import Counter
from collections.abc import Iterable
from decimal import Decimal

_GROUPED = "|".join(
    rf"\d{{1,3}}(?:[{mark}]\d{{3}}(?!\d))+" for mark in (".", ",，", "'’", " ", "٬")
)
# Latin America marks the millions apart: `1'299.900`.
_MILLIONS = r"\d{1,3}['’´]\d{3}[.,]\d{3}(?!\d)"
_MILLIONS_MARK = re.compile(r"['’´](?=\d{3}([.,])\d{3}(?!\d))")
# Groups of three with one mark between them (or the Indian twos), else plain digits.
_WHOLE = rf"\d{{1,3}}(?:,\d\d){{1,8}},\d{{3}}(?!\d)|{_MILLIONS}|{_GROUPED}|\d+"
# In `$.99`, `,99 €` and `–.99` the sign opens a fraction; in `Rs.99` it ends a word.
_FRACTION = r"(?:(?<![^\s$€£])\.\d+|(?:(?<![^\s$€£])|(?<=[-–])(?<!\d[-–]))[.,]\d\d)(?![.,]?\d)"
NUMBER = rf"(?:(?:{_WHOLE})(?:[.,٫]\d+)?|{_FRACTION})"
MAX_DIGITS = 14

_NEVER_DECIMAL = str.maketrans("", "", "'’ ٬，")


def read_number(text: str, decimal_sign: str | None = None) -> Decimal | None:
    """The value of text that matches `NUMBER`. Only `3,350` and `3.350` need the site's sign."""
    digits = _plain(text)
    sign = _evident_sign(digits)
    if sign is None and decimal_sign and digits.count(decimal_sign) == 1:
        sign = decimal_sign
    whole, _, fraction = digits.rpartition(sign) if sign and sign in digits else (digits, "", "")
    whole = whole.replace(",", "").replace(".", "")
    if len(whole) > MAX_DIGITS or not (whole + fraction).isdecimal():
        return None
    return Decimal(f"{whole}.{fraction}" if fraction else whole)


def decide_decimal_sign(numbers: Iterable[str]) -> str | None:
    """The sign that most of the telling numbers use, or None if none tells."""
    votes = Counter(filter(None, (_evident_sign(_plain(number)) for number in numbers)))
    return max(sorted(votes, reverse=True), key=votes.__getitem__) if votes else None


def _plain(text: str) -> str:
    if not text.isascii():
        text = "".join(str(unicodedata.decimal(c, c)) for c in text.replace("٫", "."))
    return _MILLIONS_MARK.sub(lambda found: found[1], text).translate(_NEVER_DECIMAL)


def _evident_sign(digits: str) -> str | None:
    """The decimal sign that a number gives away by itself."""
    last = max(digits.rfind("."), digits.rfind(","))
    if last < 0:
        return None
    sign = digits[last]
    other = "," if sign == "." else "."
    if digits.count(sign) > 1:
        return other
    if other in digits or len(digits) - last != 4 or last > 3 or digits.startswith(("0", ".")):
        return sign
    return None
