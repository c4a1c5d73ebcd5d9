"""Each offer as the words, codes and measures that it is compared by."""

from __future__ import annotations

import re
import unicodedata
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from itertools import pairwise

from extractors.candidates.codes import read_gtin
from extractors.matching.offer import Offer
from extractors.matching.titles.accessories import has_accessory_noun, is_accessory, purpose
from extractors.matching.titles.measures import (
    LOOSE_KINDS,
    is_measure_word,
    named_size,
    read_measures,
)
from extractors.matching.titles.spacing import Words, has_digit, respell

MAX_TITLE_CHARS = 300
MAX_DESCRIPTION_CHARS = 600
MIN_MPN_CHARS = 4
GTIN_DIGITS = 14
# A shorter word is found inside others by chance.
MIN_INNER_CHARS = 4
# These make another model of the name that they follow.
EDITIONS = frozenset("plus pro max mini lite ultra edge xl se air note neo ti ii iii".split())
# Further on, such a word is about a feature.
NAME_WORDS = 8

# Chinese and Japanese have no spaces, so each sign is a word.
_WORD = re.compile(r"[\u3040-\u9fff]|\d+[.,]\d\d?(?![\w·])|[^\W_\u3040-\u9fff]+(?:·[^\W_]+)*")
_PLUS = re.compile(r"(?<=\d)\+(?!\w)")
_NOT_ALPHANUMERIC = re.compile(r"[\W_]+")
_ACCENT = re.compile("[\u0300-\u036f™®]")


@dataclass(slots=True)
class Terms:
    """`text` is its words with no spaces, and `codes` are those with a digit.

    Each of its `editions` comes after the word that it follows. `purpose` are the words
    after a "for", that stand nowhere before it.
    """

    words: Words
    text: str
    codes: Words
    editions: tuple[tuple[str, str], ...]
    measures: dict[str, list[float]]
    size: str | None
    purpose: Words
    is_accessory: bool
    names_accessory: bool
    description: str
    brand: str
    mpn: str
    gtin: str
    options: tuple[Words, ...]
    price: float | None
    currency: str

    def has(self, word: str, in_description: bool = False) -> bool:
        """A long word also counts inside other words."""
        return word in self.words or (
            len(word) >= MIN_INNER_CHARS
            and (word in self.text or (in_description and word in self.description))
        )


def read_terms(offers: Sequence[Offer]) -> list[Terms]:
    """All together, since the other titles tell how a code is spelled."""
    titles = list(map(_full_title, offers))
    measured = list(map(read_measures, titles))
    spelled = respell([_words(text) for text, _ in measured])
    return list(map(_terms, offers, titles, (amounts for _, amounts in measured), spelled))


def _terms(offer: Offer, title: str, amounts: Iterable[tuple[str, float]], words: Words) -> Terms:
    measures: dict[str, list[float]] = {}
    for kind, amount in amounts:
        if kind not in LOOSE_KINDS:
            measures.setdefault(kind, []).append(amount)
    aim = purpose(words)
    own = words[: len(words) - len(aim)]
    mpn, gtin = _squashed(offer.mpn), read_gtin((offer.gtin or "").strip())
    return Terms(
        words=words,
        text="".join(words),
        codes=tuple({word: None for word in words if is_code(word)}),
        editions=tuple(pair for pair in pairwise(own[:NAME_WORDS]) if pair[1] in EDITIONS),
        measures=measures,
        size=named_size(title, map(_folded, offer.options)),
        purpose=tuple(word for word in aim if word not in own),
        is_accessory=is_accessory(words),
        names_accessory=has_accessory_noun(words),
        description=_squashed((offer.description or "")[:MAX_DESCRIPTION_CHARS]),
        brand=_squashed(offer.brand),
        mpn=mpn if len(mpn) >= MIN_MPN_CHARS and has_digit(mpn.replace("0", "")) else "",
        gtin=gtin.zfill(GTIN_DIGITS) if gtin else "",
        options=tuple(_words(read_measures(_folded(value))[0]) for value in offer.options),
        price=offer.price if offer.price and offer.price > 0 else None,
        currency=offer.currency or "",
    )


def is_code(word: str) -> bool:
    return has_digit(word) and not is_measure_word(word)


def _full_title(offer: Offer) -> str:
    """With the brand, the maker's code and the options, where it lacks them."""
    title = offer.title[:MAX_TITLE_CHARS]
    said = _squashed(title)
    before = [offer.brand] if offer.brand and _squashed(offer.brand) not in said else []
    after = [] if (mpn := _squashed(offer.mpn)) in said else [mpn]
    words = set(_words(_folded(title)))
    options = [value for value in offer.options if not words.issuperset(_words(_folded(value)))]
    return _folded(" ".join([*before, title, *options, *after])[: 2 * MAX_TITLE_CHARS])


def _folded(text: str) -> str:
    plain = (
        text
        if text.isascii()
        else _ACCENT.sub("", unicodedata.normalize("NFKD", text.replace("™", "")))
    )
    return _PLUS.sub(
        " plus", " ".join(plain.casefold().replace("×", "x").replace("·", " ").split())
    )


def _words(text: str) -> Words:
    return tuple(word.replace(",", ".") for word in _WORD.findall(text))


def _squashed(text: str | None) -> str:
    return _NOT_ALPHANUMERIC.sub("", _folded(text)) if text else ""
