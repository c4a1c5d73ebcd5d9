"""Writing the parts of an XPath's step: its tag, and tests of its names."""

from __future__ import annotations

import re
from collections.abc import Iterator

from extractors.document import Element
from extractors.document.places import TEST_IDS
from extractors.learning.tidying.identifiers import words_of
from extractors.tuning import EXAMPLE

_PLAIN_TAG = re.compile(r"[a-z][a-z0-9-]*")


def tag_test(element: Element) -> str:
    return str(element.tag) if _PLAIN_TAG.fullmatch(str(element.tag)) else "*"


def literal(text: str) -> str:
    """XPath 1.0 has no escapes, so a text with both kinds of quote is joined from parts."""
    if mark := next((mark for mark in "'\"" if mark not in text), None):
        return f"{mark}{text}{mark}"
    parts = filter(None, re.split('(")', text))
    return f"concat({', '.join(map(literal, parts))})"


def name_tests(element: Element) -> Iterator[tuple[str, float]]:
    """Each with its stability."""
    yield from attribute_tests(element)
    for name, stability in class_names(element)[:2]:
        yield class_test(name), stability


def attribute_tests(element: Element) -> Iterator[tuple[str, float]]:
    for attribute in (*TEST_IDS, "itemprop", "property", "name", "id", "title", "aria-label"):
        if (value := element.get(attribute)) and value.isprintable():
            yield f"@{attribute}={literal(value)}", EXAMPLE.test_id


def class_names(element: Element) -> list[tuple[str, float]]:
    """With their stability. Those that a person named come first."""
    names = filter(str.isprintable, element.get("class", "").split())
    rated = ((n, EXAMPLE.named_class if words_of(n) else EXAMPLE.other_class) for n in names)
    return sorted(rated, key=lambda entry: -entry[1])


def class_test(name: str) -> str:
    return f"contains(concat(' ', normalize-space(@class), ' '), {literal(f' {name} ')})"
