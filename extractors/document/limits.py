"""Size limits that keep a page quick to read. Each gives a flaw if it left something out."""

from __future__ import annotations

import re
from contextlib import suppress
from html import escape
from itertools import islice
from typing import Any, cast

from lxml import etree

MAX_TAGS = 250_000
MAX_ATTRIBUTES = 300_000
# libxml2 builds an element in time quadratic in its attributes.
MAX_ATTRIBUTES_PER_TAG = 1000
MAX_TEXT_CHARS = 2_000_000
# What each text keeps past that limit, so that the facts after a huge one are not lost.
SHORTENED_CHARS = 200
MAX_JSON_LD_CHARS = 2_000_000

# libxml2 stops building a tree at this depth.
PARSER_DEPTH = 2048

# Attributes are counted only in a large page, or in one with a long tag.
_LARGE_PAGE_BYTES = 1024 * 1024
_LONG_TAG_BYTES = 8 * 1024

_CROWDED_TAG = re.compile(
    rb"<[a-zA-Z][^\s/>]*+((?:"
    rb"""[\s/]*+[^\s/>][^\s/>=]*+(?:\s*+=\s*+(?:"[^"]*+"|'[^']*+'|[^\s>]*+))?+"""
    rb"){%d})?+" % (MAX_ATTRIBUTES_PER_TAG + 1)
)
_RAW_TEXT_TAGS = frozenset("iframe noembed noframes plaintext script style xmp".split())
# The parser accepts these characters, but lxml refuses them when a text is assigned.
_CONTROLS_TO_SPACES = dict.fromkeys({*range(32), 0xFFFE, 0xFFFF} - {9, 10, 13}, " ")


class _StopParsing(Exception):
    pass


class _AttributeCounter:
    """A parser target: with no tree to build, libxml2 is fast on any number of attributes."""

    def __init__(self) -> None:
        self.flaw: str | None = None
        self._open_tags: list[str] = []
        self._count = 0

    def start(self, tag: str, attributes: dict[str, str]) -> None:
        self._open_tags.append(tag)
        self._count += min(len(attributes), MAX_ATTRIBUTES_PER_TAG)
        if self._count > MAX_ATTRIBUTES:
            self.flaw = f"cut at the limit of {MAX_ATTRIBUTES:,} attributes"
            raise _StopParsing
        if len(attributes) > MAX_ATTRIBUTES_PER_TAG:
            self.flaw = f"only the first {MAX_ATTRIBUTES_PER_TAG:,} attributes of a tag were read"
        # No tree gets further, and each stray end tag costs a search of all the open ones.
        if len(self._open_tags) > 2 * PARSER_DEPTH:
            raise _StopParsing

    def end(self, tag: str) -> None:
        self._open_tags.pop()

    def close(self) -> None:
        pass

    def read(self, source: bytes) -> None:
        # The stubs ask for every method of a target, though lxml needs only `close`.
        parser = etree.HTMLParser(target=cast(Any, self), encoding="utf-8", huge_tree=True)
        with suppress(_StopParsing):
            etree.fromstring(source, parser)


class _Rewriter(_AttributeCounter):
    """Writes the page again without the attributes that are past a limit."""

    def __init__(self) -> None:
        super().__init__()
        self.parts: list[str] = []

    def start(self, tag: str, attributes: dict[str, str]) -> None:
        super().start(tag, attributes)
        kept = islice(attributes.items(), MAX_ATTRIBUTES_PER_TAG)
        self.parts += [f"<{tag}", *(f' {name}="{escape(value)}"' for name, value in kept), ">"]

    def end(self, tag: str) -> None:
        super().end(tag)
        self.parts.append(f"</{tag}>")

    def data(self, text: str) -> None:
        is_raw = self._open_tags and self._open_tags[-1] in _RAW_TEXT_TAGS
        self.parts.append(text if is_raw else escape(text))


def limit_tags(source: bytes) -> tuple[bytes, str | None]:
    if len(source) <= 2 * MAX_TAGS or source.count(b"<") <= MAX_TAGS:
        return source, None
    allowed = source.split(b"<", MAX_TAGS + 1)[:-1]
    return b"<".join(allowed), f"cut at the limit of {MAX_TAGS:,} tags"


def _may_have_too_many_attributes(source: bytes) -> bool:
    """A cheap test, since counting them takes longer than parsing."""
    if len(source) > _LARGE_PAGE_BYTES:
        return True
    long_stretches = {
        source.rfind(b">", 0, at) + 1
        for at in range(0, len(source) - _LONG_TAG_BYTES, _LONG_TAG_BYTES)
        if source.find(b">", at, at + _LONG_TAG_BYTES) < 0
    }
    # Most long tags have one long value, such as JSON or a picture.
    tags = (_CROWDED_TAG.search(source, start) for start in long_stretches)
    return any(tag and tag[1] for tag in tags)


def limit_attributes(source: bytes) -> tuple[bytes, str | None]:
    counter = _AttributeCounter()
    if _may_have_too_many_attributes(source):
        counter.read(source)
    if counter.flaw is None:
        return source, None
    rewriter = _Rewriter()
    rewriter.read(source)
    return "".join(rewriter.parts).encode(), counter.flaw


def limit_text(root: etree._Element, source_size: int) -> str | None:
    if source_size <= MAX_TEXT_CHARS:
        return None
    flaw, room = None, MAX_TEXT_CHARS
    for element in root.iter():
        for place in ("tail",) if element.tag in ("script", "style") else ("text", "tail"):
            text = getattr(element, place) or ""
            if len(text) > (allowed := max(room, SHORTENED_CHARS)):
                setattr(element, place, text[:allowed].translate(_CONTROLS_TO_SPACES))
                flaw = f"its text was shortened past the limit of {MAX_TEXT_CHARS:,} characters"
            room -= len(text)
    return flaw


def limit_json_ld(root: etree._Element, source_size: int) -> str | None:
    if source_size <= MAX_JSON_LD_CHARS:
        return None
    flaw, room = None, MAX_JSON_LD_CHARS
    for script in json_ld_scripts(root):
        if (size := len(script.text or "")) <= room:
            room -= size
        else:
            script.text = None
            flaw = f"JSON-LD past the limit of {MAX_JSON_LD_CHARS:,} characters was not read"
    return flaw


def json_ld_scripts(root: etree._Element) -> list[etree._Element]:
    return [s for s in root.iter("script") if "ld+json" in s.get("type", "").lower()]
