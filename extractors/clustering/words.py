"""A page's words and their stems, for the clusterers that read text."""

from __future__ import annotations

import re
from collections import Counter
from functools import lru_cache

import snowballstemmer  # type: ignore[import-untyped]
from babel import Locale

from extractors.document import Document
from extractors.document.text import text_of

# Bounds the memory that a sample of very long pages takes.
MAX_WORDS = 10_000

_WORD = re.compile(r"\w+")


def words_of(document: Document) -> list[str]:
    """The visible words in order, in lower case."""
    return _WORD.findall(text_of(document.root).lower())[:MAX_WORDS]


def stem_counts(document: Document) -> Counter[str]:
    """By the Snowball stemmer for the page's `lang`, or the English one if there is none."""
    algorithm = _algorithm(document.root.get("lang", "").lower().partition("-")[0])
    counts: Counter[str] = Counter()
    for word, count in Counter(words_of(document)).items():
        counts[_stem(algorithm, word) if word.isalpha() else word] += count
    return counts


@lru_cache(maxsize=64)
def _algorithm(language_code: str) -> str:
    name: str = Locale("en").languages.get(language_code, "English").split()[0].lower()
    return name if name in snowballstemmer.algorithms() else "english"


@lru_cache(maxsize=131072)
def _stem(algorithm: str, word: str) -> str:
    # A stemmer keeps state while it works, so threads cannot share one.
    stem: str = snowballstemmer.stemmer(algorithm).stemWord(word)
    return stem
