"""How much each word of a title says about which product it is."""

from __future__ import annotations

import math
from collections import Counter
from collections.abc import Iterable, Sequence

from extractors.matching.titles.measures import is_measure_word
from extractors.matching.titles.reading import EDITIONS, Terms, is_code
from extractors.tuning import MATCHING

# With few offers, every word would seem common.
UNSEEN_OFFERS = 20
# A word's expected steadiness counts as this many sightings.
PRIOR_SIGHTINGS = 3
# The word at this place counts half as much as the first.
HALFWAY = 10

Weighted = dict[str, float]


class Vocabulary:
    """A word's `steadiness` is how often the other offers of its product have it too.

    A model number is steady. A colour, a shop's slogan and a shop's own SKU are not.
    """

    def __init__(self, terms: Sequence[Terms]) -> None:
        self._terms = terms
        counts = Counter(word for its in terms for word in set(its.words))
        self.rarity = {w: math.log((len(terms) + UNSEEN_OFFERS) / n) for w, n in counts.items()}
        self.steadiness = {word: _expected_steadiness(word) for word in counts}

    def learn_from(self, products: Iterable[Sequence[int]]) -> None:
        repeated: dict[str, float] = {}
        seen: Counter[str] = Counter()
        for offers in (its for its in products if len(its) > 1):
            counts = Counter(word for at in offers for word in set(self._terms[at].words))
            for word, count in counts.items():
                repeated[word] = repeated.get(word, 0) + count * (count - 1) / (len(offers) - 1)
            seen.update(counts)
        for word, count in seen.items():
            expected = PRIOR_SIGHTINGS * _expected_steadiness(word)
            self.steadiness[word] = (repeated[word] + expected) / (count + PRIOR_SIGHTINGS)

    def weigh(self, terms: Terms) -> Weighted:
        """Rare, steady and early words weigh most."""
        return {
            word: self.rarity[word] * self.steadiness[word] ** 2 / (1 + at / HALFWAY)
            for at, word in reversed(list(enumerate(terms.words)))
        }


def _expected_steadiness(word: str) -> float:
    if is_measure_word(word):
        return MATCHING.steady_measure
    if word in EDITIONS:
        return MATCHING.steady_edition
    return MATCHING.steady_code if is_code(word) else MATCHING.steady_word
