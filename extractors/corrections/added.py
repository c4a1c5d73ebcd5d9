"""A field that the user adds, and how its texts are found on a page."""

from __future__ import annotations

import math
import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from typing import Any

from extractors.corrections.json_paths import compile_path, page_data, texts_at
from extractors.corrections.parts import items_in
from extractors.document import Document, Element
from extractors.document.outline import xpath_of
from extractors.document.selectors import compile_selector
from extractors.document.text import text_of, tidy
from extractors.errors import InputError
from extractors.values import FIELD_TYPES, FieldType

# As in `./td[3]` or `string(./@id)`. A record's copy has other children and no siblings.
_STEP_FROM_RECORD = re.compile(r"\s*(?:[\w-]*\(\s*)*\./(?!/)")


@dataclass(frozen=True)
class AddedField:
    """A field found by an `xpath`, a `css` selector, a `jsonpath`, or an `example` of its value.

    With a selector, the JSON is what that selects. The `regex` takes its first group from each
    text; alone, it searches the page's text. With no `type`, the values decide.
    """

    name: str
    xpath: str | None = None
    css: str | None = None
    jsonpath: str | None = None
    example: str | None = None
    regex: str | None = None
    type: FieldType | None = None

    def __post_init__(self) -> None:
        places = [x for x in (self.xpath, self.css, self.jsonpath, self.example) if x is not None]
        if not places and self.regex is None:
            raise InputError("needs either an xpath or a css, or else a jsonpath, example or regex")
        if self.xpath is not None and self.css is not None:
            raise InputError("needs either an xpath or a css, not both")
        if self.example is not None and len(places) > 1:
            raise InputError(
                "an example stands in place of an xpath, css or jsonpath: give only one"
            )
        if self.example is not None and not tidy(self.example):
            raise InputError("the example should not be blank")
        if self.type not in (None, *FIELD_TYPES):
            known = ", ".join(FIELD_TYPES)
            raise InputError(f"the type should be one of {known}, not {self.type!r}")
        if self.xpath is not None or self.css is not None:
            compile_selector(self.selector, self.xpath is not None)
        if self.jsonpath is not None:
            compile_path(self.jsonpath)
        try:
            re.compile(self.regex or "")
        except (re.error, OverflowError, RecursionError) as error:
            raise InputError(f"the regex {self.regex!r} is not valid: {error}") from error

    @property
    def selector(self) -> str:
        return self.xpath or self.css or ""

    @property
    def rule(self) -> str:
        """As it is shown to the user."""
        parts = {"example": self.example, "jsonpath": self.jsonpath, "regex": self.regex}
        named = (f"{key} '{text}'" for key, text in parts.items() if text is not None)
        return ", ".join(filter(None, (self.selector, *named)))

    def read(
        self, document: Document, data: Iterable[tuple[Any, str]] | None = None
    ) -> Iterator[tuple[str, str]]:
        """Each value with its XPath. An example gives none until a rule is learned from it.

        `data` is the document's `page_data`, from a caller that tries many JSON paths on it.
        """
        return self.values_in(self._texts(document, data))

    def values_in(self, texts: Iterable[tuple[str, str]]) -> Iterator[tuple[str, str]]:
        """The values in the selected texts, each with its text's XPath."""
        found = [(value, at) for text, at in texts for value in self.cut(text)]
        if self.type == "list" and len(found) == 1:
            found = [(item, found[0][1]) for item in items_in(found[0][0])]
        yield from found

    def cut(self, text: str) -> list[str]:
        """What the regex takes from a text: its first match, or for a list every match."""
        if self.regex is None:
            return [text] if text else []
        matches = re.finditer(self.regex, text)
        taken = (tidy(next(filter(None, m.groups() or [m[0]]), "")) for m in matches)
        return list(filter(None, taken))[: None if self.type == "list" else 1]

    def _texts(
        self, document: Document, data: Iterable[tuple[Any, str]] | None
    ) -> Iterator[tuple[str, str]]:
        if self.jsonpath is not None:
            if self.selector:
                data = page_data(document, self._selected(document))
            for block, xpath in page_data(document) if data is None else data:
                if texts := texts_at(self.jsonpath, block):
                    yield from ((text, xpath) for text in texts)
                    return
        elif self.selector:
            yield from self._selected(document)
        elif self.example is None:
            yield text_of(document.root), "/html"

    def _selected(self, document: Document) -> Iterator[tuple[str, str]]:
        start = document.root
        if document.record is not None and _STEP_FROM_RECORD.match(self.xpath or ""):
            start = document.record
        result = compile_selector(self.selector, self.xpath is not None)(start)
        for found in result if isinstance(result, list) else [result]:
            if isinstance(found, Element):
                yield text_of(found), xpath_of(found)
            elif isinstance(found, float):
                yield f"{found:.15g}" if math.isfinite(found) else "", self.selector
            else:
                yield tidy(str(found)), self.selector
