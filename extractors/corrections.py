"""The user's mends to what was learned. They apply on top of a wrapper, and outlive it."""

from __future__ import annotations

import re
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from functools import lru_cache
from urllib.parse import unquote

from cssselect import HTMLTranslator, SelectorError
from lxml import etree

from extractors.document import Document, Element
from extractors.document.outline import xpath_of
from extractors.document.text import squash, text_of, tidy
from extractors.errors import InputError


@dataclass(frozen=True)
class AddedField:
    """A field found by one XPath or one CSS selector."""

    name: str
    xpath: str | None = None
    css: str | None = None

    def __post_init__(self) -> None:
        if not squash(self.name):
            raise InputError(f"the added field {self.name!r} needs a letter or digit in its name")
        if (self.xpath is None) == (self.css is None):
            raise InputError(f"the added field {self.name!r} needs either an xpath or a css")
        try:
            _compiled(self.xpath, self.css)(etree.Element("html"))
        except (etree.XPathError, SelectorError) as error:
            raise InputError(f"{self.xpath or self.css!r} is not valid: {error}") from error

    def read(self, document: Document) -> Iterator[tuple[str, str]]:
        """Each value with its XPath."""
        result = _compiled(self.xpath, self.css)(document.root)
        for found in result if isinstance(result, list) else [result]:
            if isinstance(found, Element):
                text, xpath = text_of(found), xpath_of(found)
            else:
                text = f"{found:g}" if isinstance(found, float) else tidy(str(found))
                xpath = self.xpath or ""
            if text:
                yield text, xpath


@dataclass(frozen=True)
class Corrections:
    """In a pattern `*` stands for any text. It is matched against the URL, or its path on.

    An example URL stands for its whole template. Excluding wins over pinning, and a pattern wins
    over an example. `rename` and `drop` name a field by its column or its label.
    """

    pin_patterns: Sequence[str] = ()
    pin_examples: Sequence[str] = ()
    exclude_patterns: Sequence[str] = ()
    exclude_examples: Sequence[str] = ()
    rename: Mapping[str, str] = field(default_factory=dict)
    drop: Sequence[str] = ()
    add: Sequence[AddedField] = ()

    def verdict(self, url: str) -> tuple[bool, str] | None:
        """Whether a pattern makes this an object page or rules it out, and which."""
        for pattern in self.exclude_patterns:
            if matches(pattern, url):
                return False, f"excluded by the pattern {pattern}"
        for pattern in self.pin_patterns:
            if matches(pattern, url):
                return True, f"pinned by the pattern {pattern}"
        return None


def matches(pattern: str, url: str) -> bool:
    """Whether a URL pattern, in which only `*` is special, covers the URL or its path on."""
    path = re.sub(r"^\w+://[^/]*", "", url)
    return any(_glob(pattern, text) for text in {url, path, unquote(url), unquote(path)})


def _glob(pattern: str, text: str) -> bool:
    first, *rest = pattern.split("*")
    if not rest or not text.startswith(first):
        return text == pattern
    at = len(first)
    for piece in rest[:-1]:
        if (at := text.find(piece, at)) < 0:
            return False
        at += len(piece)
    return text[at:].endswith(rest[-1])


@lru_cache(maxsize=256)
def _compiled(xpath: str | None, css: str | None) -> etree.XPath:
    return etree.XPath(xpath if xpath is not None else HTMLTranslator().css_to_xpath(css or ""))
