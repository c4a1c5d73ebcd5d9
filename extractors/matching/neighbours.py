"""The pairs of offers that are worth comparing, found without looking at all pairs."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterator, Sequence
from itertools import combinations, pairwise

import numpy as np
from numpy.typing import NDArray
from sklearn.feature_extraction import DictVectorizer
from sklearn.preprocessing import normalize
from sparse_dot_topn import sp_matmul_topn

from extractors.matching.titles.reading import Terms
from extractors.matching.weights import Weighted

NEIGHBOURS = 50
MIN_COSINE = 0.1
# A word or a code that more offers have finds none, or the time would grow with their square.
MAX_SHARERS = 1000
MAX_SHARERS_OF_A_CODE = 200
# Two common words in a row may be rare together.
PHRASE_WEIGHT = 0.4

Pairs = NDArray[np.int64]


def neighbours(terms: Sequence[Terms], weights: Sequence[Weighted], sites: Sequence[int]) -> Pairs:
    """Each pair once, as a row of two places. They are of different sites."""
    coded = np.array(list(_sharing_a_code(terms)), np.int64).reshape(-1, 2)
    pairs = np.sort(np.vstack([_nearest(terms, weights), coded]), axis=1)
    site_of = np.array(sites)
    pairs = pairs[site_of[pairs[:, 0]] != site_of[pairs[:, 1]]]
    keys = np.unique(pairs[:, 0] * len(terms) + pairs[:, 1])
    return np.column_stack(np.divmod(keys, len(terms)))


def _nearest(terms: Sequence[Terms], weights: Sequence[Weighted]) -> Pairs:
    if not any(weights):
        return np.empty((0, 2), np.int64)
    features = map(_with_phrases, terms, weights)
    vectors = normalize(DictVectorizer(dtype=np.float32).fit_transform(features))
    vectors = vectors[:, vectors.getnnz(axis=0) <= MAX_SHARERS]
    found = sp_matmul_topn(vectors, vectors.T.tocsr(), NEIGHBOURS, MIN_COSINE).tocoo()
    return np.column_stack([found.row, found.col]).astype(np.int64)


def _with_phrases(terms: Terms, weights: Weighted) -> Weighted:
    return weights | {
        f"{one} {other}": PHRASE_WEIGHT * min(weights[one], weights[other])
        for one, other in pairwise(terms.words)
    }


def _sharing_a_code(terms: Sequence[Terms]) -> Iterator[tuple[int, int]]:
    sharers: dict[str, list[int]] = defaultdict(list)
    for at, its in enumerate(terms):
        for code in {its.gtin, its.mpn} - {""}:
            sharers[code].append(at)
    for offers in sharers.values():
        if len(offers) <= MAX_SHARERS_OF_A_CODE:
            yield from combinations(offers, 2)
