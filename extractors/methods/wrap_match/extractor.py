"""`wrap_match` behind the extractors' interface."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from functools import reduce
from typing import Any, Self

from extractors.document import Document
from extractors.methods.base import Gold, Pair
from extractors.methods.pairing import pairs_at
from extractors.methods.wrap_match.generalising import generalise
from extractors.methods.wrap_match.grammar import Term, from_rows, literal, to_rows, to_text
from extractors.methods.wrap_match.matching import data_holders

SAMPLE_PAGES = 12


class WrapMatch:
    """The first page is the wrapper, and each next one widens it (Thomas and Vidhya, section 4.4).

    Texts that differ become #PCDATA, and tags that differ an iterator or an optional. The scan
    never backtracks, so a page costs about the wrapper's size. The wrapper grows with each page,
    so only the first `SAMPLE_PAGES` are read.
    """

    def __init__(self) -> None:
        self._wrapper = Term("html")

    @property
    def grammar(self) -> str:
        """With `(...)?` for an optional, `(...)+` for an iterator and `(...)*` for both."""
        return to_text(self._wrapper)

    def fit(self, documents: Sequence[Document], gold: Gold | None = None) -> Self:
        pages = [literal(document.root) for document in documents[:SAMPLE_PAGES]]
        self._wrapper = reduce(generalise, pages) if pages else Term("html")
        return self

    def extract(self, document: Document) -> list[Pair]:
        return pairs_at(document, own_texts=data_holders(self._wrapper, document.root))

    def dump(self) -> dict[str, Any]:
        return {"terms": list(to_rows(self._wrapper))}

    def load(self, learned: Mapping[str, Any]) -> Self:
        self._wrapper = from_rows(iter(learned["terms"]))
        return self
