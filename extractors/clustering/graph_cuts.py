"""Splitting a graph of pages by the scores of its edges (Visser 2.3.2)."""

from __future__ import annotations

from bisect import bisect_right
from typing import TypeAlias

import numpy as np
from numpy.typing import NDArray
from scipy.sparse.csgraph import connected_components

Scores: TypeAlias = NDArray[np.int64]


def components(scores: Scores, threshold: int) -> NDArray[np.intp]:
    """Each page's component, over the edges that reach the threshold."""
    labels: NDArray[np.intp] = connected_components(scores >= threshold, directed=False)[1]
    return labels


def largest_components(scores: Scores, m: int) -> NDArray[np.intp]:
    """The pages of the `m` largest components."""
    labels = components(scores, 1)
    largest = np.argsort(-np.bincount(labels), kind="stable")[:m]
    return np.flatnonzero(np.isin(labels, largest))


def threshold_for_count(scores: Scores, q: int) -> int:
    """The highest threshold that leaves at most `q` components."""
    thresholds: list[int] = np.union1d(edge_scores(scores) + 1, [1]).tolist()
    allowed = bisect_right(thresholds, q, key=lambda at: components(scores, at).max() + 1)
    return thresholds[max(allowed - 1, 0)]


def least_dense_score(edges: Scores, b: float) -> int:
    """Where, from the lowest score to the highest, Gaussians of width `b` on them sum to least."""
    if not len(edges):
        return 0
    values, counts = np.unique(edges, return_counts=True)
    candidates = range(values[0], values[-1] + 1)
    # As logarithms, since far from every score the sum itself rounds to zero.
    heights = np.log(counts)
    return min(
        candidates, key=lambda x: np.logaddexp.reduce(heights - (x - values) ** 2 / (2 * b**2))
    )


def edge_scores(scores: Scores) -> Scores:
    """One for each pair of different pages."""
    return scores[np.triu_indices(len(scores), 1)]
