"""Clustering by keywords that spread along links."""

from __future__ import annotations

import math
from collections import Counter, defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import ClassVar, Self, TypeAlias

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import csr_array

from extractors.clustering import CLUSTERER_VARIANTS, graph_cuts
from extractors.clustering.graph_cuts import Scores
from extractors.clustering.words import stem_counts
from extractors.document import Document
from extractors.document.links import links, url_key

TOP_WORDS = 20

Vector: TypeAlias = NDArray[np.float64]


@dataclass(frozen=True, slots=True)
class LinkedWords:
    """`key` and `targets` are URL keys."""

    key: str
    stems: Mapping[str, int]
    targets: frozenset[str]


class PageRankClusterer:
    """Joins pages whose top 20 words agree, once each word's TF-IDF has spread as PageRank does.

    From Visser, "Fully automated web harvesting using a combination of new and existing
    heuristics", 2.3.2. A TF-IDF under `alpha` counts as 0. Of the graph of pair scores, the `m`
    largest components are kept, and then cut: into `q` `components`, or at the minimum of the
    scores' `density` under kernels of width `b`. `fit` is quadratic in its sample in memory, and
    solves one linear system of that size.
    """

    clusters_by_classes: ClassVar = False

    def __init__(
        self,
        cut: str = "components",
        *,
        alpha: float = 0.005,
        damping: float = 0.85,
        m: int = 5,
        q: int = 10,
        b: float = 100,
    ) -> None:
        if cut not in (cuts := CLUSTERER_VARIANTS["pagerank"]):
            raise ValueError(f"cut should be one of {', '.join(cuts)}, not {cut!r}")
        self.cut = cut
        self.alpha = alpha
        self.damping = damping
        self.m = m
        self.q = q
        self.b = b
        self.labels: list[int] = []

    def describe(self, document: Document) -> LinkedWords:
        key = url_key(document.url)
        targets = frozenset(map(url_key, links(document))) - {key}
        return LinkedWords(key, stem_counts(document), targets)

    def fit(self, pages: Sequence[LinkedWords]) -> Self:
        counts = Counter(stem for page in pages for stem in page.stems)
        self._idf = {stem: math.log(len(pages) / count) for stem, count in counts.items()}
        self._words = sorted({word for page in pages for word in _top(self._tf_idf(page))})
        self._columns = {word: column for column, word in enumerate(self._words)}
        self._spread(pages)
        keywords = [self.keywords(page) for page in pages]
        self._ranks = csr_array(np.array([rank_weights(top, self._columns) for top in keywords]))
        self.labels = self._split((self._ranks @ self._ranks.T).toarray())
        return self

    def predict(self, page: LinkedWords) -> int | None:
        """The cluster of the sampled page that scores highest with it, if any shares a keyword."""
        scores = self._ranks @ rank_weights(self.keywords(page), self._columns)
        return self.labels[scores.argmax()] if scores.any() else None

    def keywords(self, page: LinkedWords) -> list[str]:
        """The page's top words, best first, counting what the sampled pages pass on to it."""
        scores = self._seed(page) + self._passed[self._sources.get(page.key, [])].sum(axis=0)
        # Rounding keeps the solver's noise from breaking ties or passing for a score.
        scores = scores.round(9)
        best = np.argsort(-scores, kind="stable")[:TOP_WORDS]
        return [self._words[column] for column in best if scores[column] > 0]

    def _tf_idf(self, page: LinkedWords) -> dict[str, float]:
        total = sum(page.stems.values())
        scores = ((stem, n / total * self._idf.get(stem, 0)) for stem, n in page.stems.items())
        return {stem: score for stem, score in scores if score >= self.alpha}

    def _seed(self, page: LinkedWords) -> Vector:
        seed = np.zeros(len(self._words))
        for word, score in self._tf_idf(page).items():
            if word in self._columns:
                seed[self._columns[word]] = score
        return seed

    def _spread(self, pages: Sequence[LinkedWords]) -> None:
        """Finds what each page passes along each of its links, once the scores have settled."""
        self._sources: dict[str, list[int]] = defaultdict(list)
        for source, page in enumerate(pages):
            for target in page.targets:
                self._sources[target].append(source)
        shares = np.array([self.damping / max(len(page.targets), 1) for page in pages])
        flow = np.zeros((len(pages), len(pages)))
        for row, page in zip(flow, pages, strict=True):
            sources = self._sources.get(page.key, [])
            row[sources] = shares[sources]
        seeds = np.array([self._seed(page) for page in pages])
        self._passed = shares[:, None] * np.linalg.solve(np.eye(len(pages)) - flow, seeds)

    def _split(self, scores: Scores) -> list[int]:
        kept = graph_cuts.largest_components(scores, self.m)
        graph = scores[np.ix_(kept, kept)]
        if self.cut == "components":
            threshold = graph_cuts.threshold_for_count(graph, self.q)
        else:
            threshold = graph_cuts.least_dense_score(graph_cuts.edge_scores(graph), self.b)
        clusters = graph_cuts.components(graph, max(threshold, 1))
        # Every page needs a cluster, so the discarded ones share the last.
        labels = np.full(len(scores), clusters.max() + 1)
        labels[kept] = clusters
        return [int(label) for label in labels]


def rank_weights(keywords: Sequence[str], columns: Mapping[str, int]) -> Scores:
    """20 for the best word down to 1. The dot product of two of these is the pair score."""
    weights = np.zeros(len(columns), np.int64)
    for rank, word in enumerate(keywords):
        weights[columns[word]] = TOP_WORDS - rank
    return weights


def _top(scores: Mapping[str, float]) -> list[str]:
    return sorted(scores, key=lambda word: (-scores[word], word))[:TOP_WORDS]
