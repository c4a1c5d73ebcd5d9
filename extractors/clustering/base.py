"""The interface that every clusterer shares."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Protocol, Self

from extractors.document import Document


class Clusterer(Protocol):
    """Groups pages by template. `fit` sees a sample of the site, `predict` any page of it.

    A fitted clusterer is pickled to workers, so it keeps no documents. Its result does not depend
    on the order of the documents.
    """

    @property
    def labels(self) -> Sequence[int]:
        """The cluster of each document that `fit` saw, counted from 0."""

    def fit(self, documents: Sequence[Document]) -> Self: ...

    def predict(self, document: Document) -> int | None:
        """The page's cluster, or None if it fits nowhere."""
