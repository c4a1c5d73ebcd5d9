"""One spelling for each code, however the shops space it."""

from __future__ import annotations

import re
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence

from extractors.matching.titles.measures import is_measure_word

MAX_PARTS = 6
MAX_CODE_CHARS = 20
# From this length, a code is one whichever way it is parted, though no shop writes it whole.
LONG_CODE = 7
MAX_LETTERS = 3

Words = tuple[str, ...]

_DIGIT = re.compile(r"\d")
_MIXED = re.compile(r"\d[^\W\d]+\d|[^\W\d]\d+[^\W\d]")


def has_digit(word: str) -> bool:
    return bool(_DIGIT.search(word))


def respell(titles: Sequence[Words]) -> list[Words]:
    """`sms 46 mi 08 e` becomes `sms46mi08e`, unless far more titles have it in parts."""
    whole = Counter(word for title in titles for word in set(title))
    codes = whole.keys() | _parted_in_several_ways(titles)
    parted: dict[str, Counter[Words]] = defaultdict(Counter)
    for title in titles:
        for code, parts in _runs(title):
            if code in codes:
                parted[code][parts] += 1
    spellings: dict[Words, Words] = {}
    for code, counts in parted.items():
        parts, count = counts.most_common(1)[0]
        usual = parts if count > 2 * max(1, whole[code]) else (code,)
        spellings |= dict.fromkeys((*counts, (code,)), usual)
    return [_respelled(title, spellings) for title in titles]


def _parted_in_several_ways(titles: Sequence[Words]) -> set[str]:
    first_parts: dict[str, int] = {}
    return {
        code
        for title in titles
        for code, parts in _runs(title)
        if len(code) >= LONG_CODE and all(map(_is_part_of_a_code, parts)) and _MIXED.search(code)
        if first_parts.setdefault(code, hash(parts)) != hash(parts)
    }


def _is_part_of_a_code(word: str) -> bool:
    return len(word) <= MAX_LETTERS or has_digit(word)


def _runs(title: Words) -> Iterator[tuple[str, Words]]:
    for start, code in enumerate(title):
        for end in range(start + 1, min(start + MAX_PARTS, len(title))):
            code += title[end]
            if len(code) > MAX_CODE_CHARS or is_measure_word(code):
                break
            if not code.isdigit() or len(code) >= LONG_CODE:
                yield code, title[start : end + 1]


def _respelled(title: Words, spellings: dict[Words, Words]) -> Words:
    words: list[str] = []
    at = 0
    while at < len(title):
        runs = (title[at : at + size] for size in range(MAX_PARTS, 0, -1))
        run = next((run for run in runs if run in spellings), title[at : at + 1])
        words += spellings.get(run, run)
        at += len(run)
    return tuple(words)
