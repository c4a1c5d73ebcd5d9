"""What a clustering costs to describe, and the merges that shorten it (Thomas and Vidhya, 4.3).

Equation 5 makes the cost a fixed multiple of the non-zero cells in the template and difference
matrices, plus a constant. A path that s of a cluster's n pages have takes s cells if it is left
out of the template, and 1 + n - s if it is in. So the template holds the paths with
s >= (n + 1) / 2, and each saves 2s - n - 1 cells. We call 2s - n the path's margin: the margins of
two clusters add up when they merge, which gives the saving of every candidate in one array sum.
"""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Collection, Sequence
from dataclasses import dataclass
from typing import Self, TypeAlias

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import csr_array

from extractors.clustering.mdl.essential_paths import PathId

Labels: TypeAlias = NDArray[np.intp]
# Whole numbers throughout. As floats they multiply many times faster, and are exact to 16 million.
Counts: TypeAlias = NDArray[np.float32]


@dataclass(frozen=True, slots=True)
class PathMatrix:
    """The essential path matrix, with a row per page.

    Paths that the same pages have share a column, whose weight is their number. A path of one page
    has no column, since no merge can save on it.
    """

    cells: csr_array
    weights: Counts

    @classmethod
    def of(cls, pages: Sequence[Collection[PathId]]) -> Self:
        pages_by_path = defaultdict(list)
        for page, paths in enumerate(pages):
            for path in paths:
                pages_by_path[path].append(page)
        weights: dict[tuple[int, ...], int] = defaultdict(int)
        for members in pages_by_path.values():
            if len(members) > 1:
                weights[tuple(members)] += 1
        rows = np.array([page for members in weights for page in members], np.intp)
        columns = np.repeat(np.arange(len(weights)), [len(members) for members in weights])
        ones = np.ones(len(rows), np.float32)
        cells = csr_array((ones, (rows, columns)), shape=(len(pages), len(weights)))
        return cls(cells, np.array(list(weights.values()), np.float32))

    def margins(self, labels: Labels) -> Counts:
        """A row per cluster."""
        ones = np.ones(len(labels), np.float32)
        membership = csr_array((ones, (labels, np.arange(len(labels)))))
        margins: Counts = 2 * (membership @ self.cells).toarray()
        margins -= np.bincount(labels)[:, None]
        return margins

    def savings(self, margins: Counts) -> Counts:
        """The cells that each cluster's template saves."""
        return np.maximum(margins - 1, 0) @ self.weights


def agglomerate(matrix: PathMatrix, labels: Labels) -> Labels:
    """Merges the two clusters that save the most, until no merge saves anything (figure 5).

    Of equally good pairs, the one with the lowest labels merges. Quadratic in the clusters.
    """
    margins = matrix.margins(labels)
    savings = matrix.savings(margins)
    count = len(margins)
    alive = np.arange(count)

    def gains_with(cluster: int, others: Labels) -> Counts:
        together = matrix.savings(margins[others] + margins[cluster])
        gains: Counts = together - savings[others] - savings[cluster]
        return gains

    # Only the upper triangle is used.
    gains = np.zeros((count, count), np.float32)
    for cluster in range(count):
        gains[cluster, cluster + 1 :] = gains_with(cluster, alive[cluster + 1 :])
    labels = labels.copy()
    while True:
        kept, merged = divmod(int(gains.argmax()), count)
        if gains[kept, merged] <= 0:
            return np.unique(labels, return_inverse=True)[1]
        margins[kept] += margins[merged]
        savings[kept] += savings[merged] + gains[kept, merged]
        labels[labels == merged] = kept
        alive = alive[alive != merged]
        gains[merged, :] = gains[:, merged] = 0
        before, after = alive[alive < kept], alive[alive > kept]
        gains[before, kept] = gains_with(kept, before)
        gains[kept, after] = gains_with(kept, after)
