"""Clustering by the phrases that pages share."""

from __future__ import annotations

from collections.abc import Sequence
from typing import ClassVar, Self

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import coo_array
from scipy.sparse.csgraph import connected_components

from extractors.clustering.suffix_tree import Hashes, Node, hash_words, phrase_levels, ranked_nodes
from extractors.clustering.words import words_of
from extractors.document import Document


class KeywordClusterer:
    """Word-based suffix tree clustering.

    From Visser, "Fully automated web harvesting using a combination of new and existing
    heuristics", 2.3.1. A node scores its pages times its words, of which at most `c` count. Two
    nodes are joined if one is among the best `r` and they share more than `f` of the larger's
    pages. Joined nodes make a cluster. `fit` takes time in proportion to r, nodes and pages.
    """

    clusters_by_classes: ClassVar = False

    def __init__(self, *, c: int = 6, r: int = 500, f: float = 0.8) -> None:
        self.c = c
        self.r = r
        self.f = f
        self.labels: list[int] = []

    def describe(self, document: Document) -> Hashes:
        return hash_words(words_of(document))

    def fit(self, pages: Sequence[Hashes]) -> Self:
        nodes, self._components = self._join(ranked_nodes(pages, self.c), len(pages))
        self._phrases = np.array([node.phrase for node in nodes], np.uint64)
        # A page is in nodes of many clusters. By score alone, all would join the menu's.
        self._weights = np.array([n.score * np.log(len(pages) / len(n.pages)) for n in nodes])
        self._clusters: dict[int | None, int] = {}
        self.labels = [
            self._clusters.setdefault(self._component(words), len(self._clusters))
            for words in pages
        ]
        return self

    def predict(self, words: Hashes) -> int | None:
        """Pages that are in no node have a cluster of their own, if `fit` saw any."""
        return self._clusters.get(self._component(words))

    def _join(self, nodes: Sequence[Node], page_count: int) -> tuple[list[Node], NDArray[np.intp]]:
        """The nodes that are in a cluster, and the cluster of each."""
        if not nodes:
            return [], np.zeros(0, np.intp)
        # A smaller node cannot overlap enough with any of the best.
        smallest = self.f * min(len(node.pages) for node in nodes[: self.r])
        nodes = [node for node in nodes if len(node.pages) >= smallest]
        members = np.zeros((len(nodes), page_count), np.float32)
        for row, node in zip(members, nodes, strict=True):
            row[node.pages] = 1
        sizes = members.sum(axis=1, dtype=np.float64)
        shares = (members[: self.r] @ members.T) / np.maximum.outer(sizes[: self.r], sizes)
        edges = np.nonzero(shares > self.f)
        graph = coo_array((np.ones(len(edges[0])), edges), shape=(len(nodes), len(nodes)))
        _, components = connected_components(graph, directed=False)
        kept = np.flatnonzero(np.isin(components, components[: self.r]))
        return [nodes[at] for at in kept], components[kept]

    def _component(self, words: Hashes) -> int | None:
        is_held = np.isin(self._phrases, np.concatenate([*phrase_levels(words, self.c)]))
        if not is_held.any():
            return None
        components, places = np.unique(self._components[is_held], return_inverse=True)
        return int(components[np.bincount(places, self._weights[is_held]).argmax()])
