"""ExAlg behind the extractors' interface."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from typing import Any, Self

from extractors.document import Document
from extractors.methods.base import Gold, Pair
from extractors.methods.exalg.induction import induce
from extractors.methods.exalg.matching import slots
from extractors.methods.exalg.template import Template, from_data, to_data, to_text
from extractors.methods.exalg.tokens import tokenise
from extractors.methods.pairing import pairs_at

SAMPLE_PAGES = 12


class Exalg:
    """Tokens that occur equally often on every page are template (Visser, section 2.4.1).

    Their classes nest into a template with repeats, and what no class explains is a slot for data.
    The cost is the tokens of the first `SAMPLE_PAGES` pages times the depth of that nesting.
    """

    def __init__(self) -> None:
        self._template: Template = ""

    @property
    def template(self) -> str:
        """With `$content` for a slot and `( ... )*` for a repeat."""
        return to_text(self._template)

    def fit(self, documents: Sequence[Document], gold: Gold | None = None) -> Self:
        self._template = induce([tokenise(page).tokens for page in documents[:SAMPLE_PAGES]])
        return self

    def extract(self, document: Document) -> list[Pair]:
        tokens, owners = tokenise(document)
        filled = {owner for span in slots(self._template, tokens) for owner in owners[slice(*span)]}
        return pairs_at(document, own_texts=(owner for owner in filled if owner is not None))

    def dump(self) -> dict[str, Any]:
        return {"template": to_data(self._template)}

    def load(self, learned: Mapping[str, Any]) -> Self:
        self._template = from_data(learned["template"])
        return self
