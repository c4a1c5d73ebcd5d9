"""Offers in, products out. It needs no labels: a first round teaches it which words are steady."""

from __future__ import annotations

from collections.abc import Collection, Sequence
from itertools import combinations

from scipy.cluster.hierarchy import DisjointSet

from extractors.matching.grouping import Groups
from extractors.matching.likeness import confidences, evidence
from extractors.matching.neighbours import neighbours
from extractors.matching.offer import Match, Offer
from extractors.matching.reasons import ALONE, RULED, reason_for
from extractors.matching.titles.reading import read_terms
from extractors.matching.vetoes import is_vetoed
from extractors.matching.weights import Vocabulary

# A weaker link is not worth its memory.
MIN_LINK = 0.05

Rulings = Collection[Sequence[int]]


def match_offers(
    offers: Sequence[Offer], same: Rulings = (), different: Rulings = ()
) -> list[Match]:
    """The offers of each list in `same` are one product. No two of a list in `different` are."""
    if not offers:
        return []
    matcher = _Matcher(offers, same, different)
    matcher.vocabulary.learn_from(matcher.group())
    found = dict(pair for product in matcher.group() for pair in matcher.explain(product))
    return [found[at] for at in range(len(offers))]


class _Matcher:
    def __init__(self, offers: Sequence[Offer], same: Rulings, different: Rulings) -> None:
        self._offers, self._terms = offers, read_terms(offers)
        self.vocabulary = Vocabulary(self._terms)
        numbers: dict[str, int] = {}
        self._sites = [numbers.setdefault(offer.site, len(numbers)) for offer in offers]
        self._joined = DisjointSet(at for its in same if len(its) > 1 for at in its)
        for its in same:
            for at in its[1:]:
                self._joined.merge(its[0], at)
        self._parted = {frozenset(pair) for its in different for pair in combinations(its, 2)}
        self._links: dict[tuple[int, int], float] = {}

    def group(self) -> list[list[int]]:
        terms, sites = self._terms, self._sites
        weights = list(map(self.vocabulary.weigh, terms))
        pairs = neighbours(terms, weights, sites)
        found = evidence(pairs, terms, weights, self.vocabulary.rarity, sites, self._is_vetoed)
        sure = confidences(pairs, terms, found)
        kept = zip(pairs[sure >= MIN_LINK].tolist(), sure[sure >= MIN_LINK].tolist(), strict=True)
        self._links = {(one, other): confidence for (one, other), confidence in kept}
        groups = Groups(sites, ((*pair, c) for pair, c in self._links.items()), self._is_vetoed)
        for offers in self._joined.subsets():
            groups.join(sorted(offers))
        return groups.settle()

    def explain(self, product: list[int]) -> list[tuple[int, Match]]:
        """Each offer with its mean confidence, and the reason for its strongest link."""
        if len(product) == 1:
            return [(product[0], Match(product[0], None, ALONE))]
        return [(at, Match(product[0], *self._case_for(at, product))) for at in product]

    def _case_for(self, at: int, product: list[int]) -> tuple[float, str]:
        if at in self._joined:
            return 1.0, RULED
        links = {o: self._links.get((min(at, o), max(at, o)), 0.0) for o in product if o != at}
        best = max(links, key=links.__getitem__)
        weights = self.vocabulary.weigh(self._terms[at])
        reason = reason_for(self._terms[at], self._terms[best], weights, self._offers[best])
        return round(sum(links.values()) / len(links), 2), reason

    def _is_vetoed(self, one: int, other: int) -> bool:
        return frozenset((one, other)) in self._parted or is_vetoed(
            self._terms[one], self._terms[other], self.vocabulary.steadiness
        )
