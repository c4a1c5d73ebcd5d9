"""Amounts of money in text."""

from __future__ import annotations

import re
from collections.abc import Container, Iterator
from dataclasses import dataclass, replace
from decimal import Decimal
from functools import cache, lru_cache
from typing import NamedTuple

from extractors.values import words
from extractors.values.currencies.signs import (
    CENT,
    CODES,
    SCALES,
    SIGNS,
    Certainty,
    decimal_digits,
    home_decimal_signs,
    scale_of,
)
from extractors.values.numbers import NUMBER, read_number

# How many characters before a number, and after it, its sign and scale may take.
REACH_BEFORE, REACH_AFTER = 10, 40
MAX_WORD_CHARS = 28
# A hundred lakhs are written as a crore, so the `L` of `₹499 L` is a size.
MAX_LAKH_DIGITS = 2

_POWERS = {"千": 3, "천": 3, "万": 4, "萬": 4, "만": 4, "億": 8, "亿": 8, "억": 8}
_GROUP = r"(?:\d,\d{3}|\d{1,4}|\d[千천])"
_ONES = rf"(?: ?{_GROUP}(?= ?[円元圓원])|(?:\d,?\d{{3}}|\d[千천])(?![\d.,万萬만]))"
# East Asia counts in groups of four digits: `1億2000万` and `2만 9,800원` are one number each.
_MYRIADS = rf"{_GROUP}(?:[億亿억] ?{_GROUP}[万萬만]{_ONES}?|[億亿억万萬만]{_ONES})"
_RAISED_DIGITS = "⁰¹²³⁴⁵⁶⁷⁸⁹"
_LOWERED = str.maketrans(_RAISED_DIGITS, "0123456789")
# As in `9⁹⁵`, `9·95` and `9'95 €`.
_ODD_CENTS = rf"[.,]?[{_RAISED_DIGITS}]{{2}}|·\d\d(?!\d)|['’´]\d\d(?= ?€)"
_NO_DECIMALS = r"(?<![.,]\d)(?<![.,]\d\d)"
_NUMBERS = re.compile(
    r"(?=[\d.,])"  # spares trying every form at every letter
    rf"(?:(?P<myriads>{_MYRIADS})|(?P<whole>{NUMBER})(?P<cents>{_NO_DECIMALS}(?:{_ODD_CENTS}))?)"
)
# The letters of scripts that part their words by spaces.
_LETTER = re.compile(r"(?![\d_])\w(?<=[A-\u0dff\u1e00-\u1fff])")
_NO_CENTS = re.compile(r"[.,:][-–—]+")
_OF = re.compile(r"\.?(?: de | d['’]| di | of )?")
_HYPHENED = re.compile(r"-[a-z]{3}")
_CENTS_AFTER_SIGN = re.compile(r"([€$£])(\d\d)(?![\d€$£%]|[.,]\d)")
_SPACED_CENTS = re.compile(r" ?(€|euros?) (\d\d)")
_NAMED_CENTS = re.compile(r" ?([^\s\d.]{1,8})\.? (\d\d) ?(?:gr|коп|cents?|cts?|øre|öre|bani)\b\.?")
_WHOLE_AMOUNT = re.compile(r"\d+(?:[., ]\d{3})*")
_RANGE_LINK = re.compile(rf" ?(?:{words.RANGE_LINK}) ?")


@dataclass(frozen=True, slots=True)
class Money:
    """An amount as printed, at `start:end` of its text.

    It is not `is_certain` if it has no sign, or one such as `KM` that may mean something else.
    """

    digits: str
    sign: str | None
    scale: Decimal | int = 1
    start: int = 0
    end: int = 0
    is_certain: bool = True

    def amount(self, decimal_sign: str | None) -> Decimal | None:
        return _amount(self.digits, self.sign, decimal_sign, self.scale)


@lru_cache(maxsize=4096)
def _amount(
    digits: str, sign: str | None, decimal_sign: str | None, scale: Decimal | int
) -> Decimal | None:
    if sign in SIGNS and scale == 1 and (currency := _with_three_decimals(sign)):
        decimal_sign = decimal_sign_in(digits, currency) or decimal_sign
    number = read_number(digits, decimal_sign)
    return None if number is None else storable(number * scale)


@cache
def _with_three_decimals(sign: str) -> str | None:
    """A currency of the sign, if all of them have three decimals."""
    currencies = SIGNS[sign].currencies
    return min(currencies) if all(decimal_digits(code) == 3 for code in currencies) else None


def decimal_sign_in(digits: str, currency: str | None) -> str | None:
    """What the currency alone says: `1.250` is no thousand in one that has three decimals."""
    if decimal_digits(currency) != 3:
        return None
    return next((sign for sign in f".{home_decimal_signs(currency)}" if sign in digits), None)


def storable(amount: Decimal) -> Decimal | None:
    """The amount within what the price columns hold: 14 digits and 4 decimals."""
    if amount >= 10**13:
        return None
    return amount if amount == round(amount, 4) else round(amount, 4)


def with_cents(whole: str, cents: str) -> str:
    return f"{whole}{',' if '.' in whole else '.'}{cents}"


class _Tail(NamedTuple):
    """What follows a number. `size` takes in its sign, and `unsigned_size` stops before it."""

    has_dash: bool
    scale_word: str | None
    sign: str | None
    unsigned_size: int
    size: int


def find_money(text: str, allow_bare: bool = False, in_price: bool = False) -> Iterator[Money]:
    """Each amount that has a currency sign or a `,-`. With `allow_bare`, any number.

    With `in_price`, signs count that could be something else in another place.
    """
    least = Certainty.IN_A_PRICE if in_price else Certainty.ALWAYS
    taken = 0
    numbers = list(_NUMBERS.finditer(text))
    for number, following in zip(numbers, [*numbers[1:], None], strict=False):
        if number.start() < taken:
            continue
        money = _money_at(text, number, taken, least)
        if not money.sign and following:
            if _RANGE_LINK.fullmatch(text, number.end(), following.start()):
                upper = _money_at(text, following, following.start(), least)
                if upper.sign:
                    money = replace(upper, digits=money.digits, start=money.start, end=money.end)
                    money = replace(money, scale=1) if number["myriads"] else money
        if money.sign or money.is_certain or allow_bare:
            taken = money.end
            yield money


def _digits_of(number: re.Match[str]) -> str:
    if cents := number["cents"]:
        return with_cents(number["whole"], cents[-2:].translate(_LOWERED))
    if not number["myriads"]:
        return number[0]
    groups = re.findall(r"(\d+)([^\d ]*)", number[0].replace(",", ""))
    return str(
        sum(int(count) * 10 ** sum(map(_POWERS.__getitem__, units)) for count, units in groups)
    )


def _money_at(text: str, number: re.Match[str], taken: int, least: Certainty) -> Money:
    digits, (start, end) = _digits_of(number), number.span()
    if digits[0] in ".," and text.endswith(("-", "–"), taken, start):
        start -= 1  # the dash stands for a zero
    opening = max(taken, start - REACH_BEFORE)
    before, lead = _sign_ending(text[max(0, opening - 1) : start], min(1, opening), least)
    certainty = _certainty_before(before, digits, is_glued=text[start - 1 : start] != " ")
    if certainty < least:
        before, lead = None, 0
    if not before and (split := _split_by_sign(text, number)):
        return split
    may_be_lakhs = len(digits.partition(".")[0]) <= MAX_LAKH_DIGITS
    tail = _read_tail(text[end : end + REACH_AFTER], before, least, may_be_lakhs)
    sign, size = before, tail.unsigned_size
    if tail.sign and (not before or _overrules(tail.sign, before, certainty)):
        sign, size, certainty = tail.sign, tail.size, SIGNS[tail.sign].after
    scale = scale_of(tail.scale_word, sign) if tail.scale_word else None
    if sign and SIGNS[sign].scale == CENT:
        if len(digits.partition(".")[0]) > 2:  # such as 1080p
            return Money(digits, None, 1, start, end, is_certain=False)
        return Money(digits, sign, CENT, start, end + size, certainty == Certainty.ALWAYS)
    is_certain = certainty == Certainty.ALWAYS or tail.has_dash
    return Money(digits, sign, scale or 1, start - lead, end + size, is_certain)


def _split_by_sign(text: str, number: re.Match[str]) -> Money | None:
    """`12€99` and `12 zł 99 gr`. With a space, as in `12 € 99`, it must be the whole text."""
    start, end = number.span()
    split = _CENTS_AFTER_SIGN.match(text, end) or _NAMED_CENTS.match(text, end)
    split = split or (None if start else _SPACED_CENTS.fullmatch(text, end))
    if split and split[1] in SIGNS and _WHOLE_AMOUNT.fullmatch(number[0]):
        return Money(with_cents(number[0], split[2]), split[1], 1, start, split.end())
    return None


def _certainty_before(sign: str | None, digits: str, is_glued: bool) -> Certainty:
    """`R15` may be a tyre, and `R19106` or `RM4020` a reference."""
    if sign is None:
        return Certainty.NEVER
    is_code = is_glued and digits.isdecimal() and len(digits) > 3
    if sign.isalpha() and sign.isupper() and sign not in CODES:
        if is_code or (len(sign) == 1 and len(digits) < 3):
            return Certainty.IN_A_PRICE
    return SIGNS[sign].before


def _overrules(after: str, before: str, certainty: Certainty) -> bool:
    """As the code does in `$20 CAD`."""
    is_narrower = SIGNS[after].currencies < SIGNS[before].currencies or before == "$"
    is_certain = SIGNS[after].after == Certainty.ALWAYS
    return is_certain and (certainty < Certainty.ALWAYS or (is_narrower and after.isalpha()))


@lru_cache(maxsize=4096)
def _sign_ending(text: str, start: int, least: Certainty) -> tuple[str | None, int]:
    """The sign that the text ends in, and how far before its end that starts."""
    spaceless = text.removesuffix(" ")
    for at in range(start, len(spaceless)):
        for sign in (spaceless[at:], spaceless[at:].removesuffix(".")):
            if sign in SIGNS and SIGNS[sign].before >= least and not _joins_words(text, at):
                return sign, len(text) - at
    return None, 0


@lru_cache(maxsize=4096)
def _read_tail(text: str, before: str | None, least: Certainty, may_be_lakhs: bool) -> _Tail:
    dash = _NO_CENTS.match(text)
    at = dash.end() if dash else 0
    for word, end in _words_at(text, at, SCALES):
        link = _OF.match(text, end)
        assert link is not None  # every part of the pattern is optional
        sign, size = _sign_at(text, link.end(), least)
        # A letter that stands apart is more often a size or the start of a name.
        is_letter = len(word) == 1 and word.isascii() and word not in "kKM" and end > at + 1
        is_letter = is_letter and not sign and not (word == "L" and may_be_lakhs)
        if scale_of(word, before or sign) and not (is_letter or _HYPHENED.match(text, end)):
            return _Tail(bool(dash), word, sign, end + text.startswith(".", end), size)
    sign, size = _sign_at(text, at, least)
    return _Tail(bool(dash), None, sign, at, size)


def _sign_at(text: str, at: int, least: Certainty) -> tuple[str | None, int]:
    for sign, end in _words_at(text, at, SIGNS):
        # In `2 $5` the sign belongs to the next number.
        if SIGNS[sign].after >= least and (sign.isalpha() or not text[end : end + 1].isdigit()):
            return sign, end
    return None, at


def _words_at(text: str, at: int, known: Container[str]) -> Iterator[tuple[str, int]]:
    """The known words that start here or after a space, longest first, with where they end."""
    at += text.startswith(" ", at)
    for end in range(min(len(text), at + MAX_WORD_CHARS), at, -1):
        if text[at:end] in known and not _joins_words(text, end):
            yield text[at:end], end


def _joins_words(text: str, at: int) -> bool:
    return at > 0 and bool(_LETTER.match(text, at - 1) and _LETTER.match(text, at))
