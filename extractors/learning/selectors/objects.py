"""A sampled object with its values, and whether a rule gives them."""

from __future__ import annotations

import re
from collections.abc import Iterable
from dataclasses import dataclass
from decimal import Decimal
from functools import cached_property
from typing import Any, NamedTuple

from extractors.candidates.images.addresses import real_address
from extractors.corrections import AddedField
from extractors.corrections.json_paths import page_data
from extractors.document import Document, Element
from extractors.document.links import base_url
from extractors.document.selectors import compile_selector
from extractors.document.text import tidy
from extractors.wrappers.correcting import core_value
from extractors.wrappers.wrapper import Conventions

# The correction of this name fills `image_url`.
IMAGE = "image"
# A correction reads their values from a text, as `12.5` from `$12.50`.
READ_COLUMNS = ("price", "regular_price", "currency", "availability")

_LABEL_TEST = re.compile(r"normalize-space\((?:text\(\))?\)(?:=|, )'([^']+)'")


class Shown(NamedTuple):
    """A column's `values`. The first was read from the `text`, in or near the `element`.

    With `is_amount` they are a price or an end of a range, and compare as numbers.
    """

    values: list[str]
    text: str
    element: Element | None = None
    label: str = ""
    is_amount: bool = False


@dataclass(eq=False)
class SampledObject:
    """`document` is what a correction reads. `parts` are its page's root, or a record's elements.

    `plain` is the first of them in the tree that lxml makes with none of Winnow's repairs.
    """

    document: Document
    parts: list[Element]
    plain: Element | None
    conventions: Conventions
    columns: dict[str, Shown]

    @property
    def is_record(self) -> bool:
        return self.document.record is not None

    @cached_property
    def data(self) -> list[tuple[Any, str]]:
        return list(page_data(self.document))

    def lineage(self, element: Element) -> list[Element]:
        """It and its ancestors up to one of the `parts`. Empty if it is in none."""
        lineage = []
        for above in (element, *element.iterancestors()):
            lineage.append(above)
            if above in self.parts:
                return lineage
        return []

    def agrees(self, rule: AddedField) -> bool:
        """Whether it gives the column's values both as a correction and in plain lxml."""
        if rule.xpath is None:
            return self.are_values(rule.name, (t for t, _ in rule.read(self.document, self.data)))
        if self._lacks_label(rule.xpath):
            return rule.name not in self.columns
        return self.are_values(rule.name, self._in_lxml(rule)) and self.are_values(
            rule.name, (text for text, _ in rule.read(self.document))
        )

    def are_values(self, column: str, texts: Iterable[str]) -> bool:
        """Spacing aside, since lxml puts no space where blocks meet."""
        found, shown = list(texts), self.columns.get(column)
        values = shown.values if shown else []
        if len(found) != len(values):
            return False
        if shown and shown.is_amount:
            amounts = (core_value("price", text, self.conventions) for text in found)
            return [amount and Decimal(amount) for amount in amounts] == list(map(Decimal, values))
        read = (self._value(column, text) for text in found)
        return [unspaced(value or "") for value in read] == list(map(unspaced, values))

    def _value(self, column: str, text: str) -> str | None:
        if column == IMAGE:
            return real_address(text, self._base_url)
        return core_value(column, text, self.conventions) if column in READ_COLUMNS else text

    @cached_property
    def _base_url(self) -> str:
        return base_url(self.document)

    def _lacks_label(self, xpath: str) -> bool:
        """Most pages lack a rare field's label, and their text tells that much sooner."""
        label = None if self.is_record or " | " in xpath else _LABEL_TEST.search(xpath)
        return label is not None and unspaced(label[1]) not in self._text

    @cached_property
    def _text(self) -> str:
        return unspaced("".join(self.parts[0].itertext()))

    def _in_lxml(self, rule: AddedField) -> list[str]:
        found = [] if self.plain is None else select(rule.selector, self.plain)
        return [text for text, _ in rule.values_in((string_of(node), "") for node in found)]


def select(xpath: str, start: Element) -> list[Element | str]:
    result = compile_selector(xpath, True)(start)
    return result if isinstance(result, list) else [result]


def string_of(node: Element | str) -> str:
    return tidy(node if isinstance(node, str) else str(select("string()", node)[0]))


def unspaced(text: str) -> str:
    return tidy(text).replace(" ", "")
