"""The interface that every published extraction method shares."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from typing import Any, NamedTuple, Protocol, Self

from extractors.document import Document

# Each page's right labels and values, by URL.
Gold = Mapping[str, Sequence[tuple[str, str]]]


class Pair(NamedTuple):
    label: str
    value: str
    xpath: str


class Extractor(Protocol):
    """The constructor only stores options, and needs none. No method changes a document."""

    def fit(self, documents: Sequence[Document], gold: Gold | None = None) -> Self:
        """Learns from pages of the chosen templates. Only a supervised method reads `gold`.

        A method whose cost grows fast uses the first few documents only.
        """

    def extract(self, document: Document) -> list[Pair]:
        """The page's pairs, in page order."""

    def dump(self) -> dict[str, Any]:
        """What `fit` learned, as data for the wrapper's JSON."""

    def load(self, learned: Mapping[str, Any]) -> Self:
        """In place of `fit`, from what `dump` gave."""
