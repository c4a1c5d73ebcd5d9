"""What a page says about itself for machines: JSON-LD, microdata, RDFa and OpenGraph."""

from __future__ import annotations

import html
import json
import re
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

from lxml import etree

from extractors.document.outline import xpath_of
from extractors.document.parsing import Document, Element
from extractors.document.text import text_of, tidy

MAX_BLOCK_CHARS = 2_000_000
MAX_REPAIRED_CHARS = 200_000
MAX_NESTING = 12

_WRAPPING = re.compile(r"^\s*(?:(?://|/\*)?\s*<!\[CDATA\[\s*(?:\*/)?|<!--)")
_DECODER = json.JSONDecoder(strict=False, parse_float=str, parse_int=str)
_SCOPES = etree.XPath("//@itemtype/.. | //@typeof/..")
_LOOSE_PROPERTIES = etree.XPath("//@itemprop/parent::*[not(ancestor::*[@itemtype])]")
# Properties that hold the thing a page is about, rather than something related to it.
_MAIN_PROPERTIES = ("@graph", "mainEntity", "about", "itemOffered", "itemReviewed", "object")
_REFERRING_PROPERTIES = frozenset(("brand", "manufacturer", "offers", "image", "author"))


@dataclass(frozen=True, slots=True)
class Entity:
    """One typed thing. Nested things are dictionaries; every leaf is a string."""

    types: tuple[str, ...]
    properties: dict[str, Any]
    element: Element

    @property
    def xpath(self) -> str:
        return xpath_of(self.element)

    def text(self, *path: str) -> str | None:
        """The first value at a path of property names."""
        return next(self.texts(*path), None)

    def texts(self, *path: str) -> Iterator[str]:
        return texts_at(self.properties, *path)


def texts_at(value: Any, *path: str) -> Iterator[str]:
    """Every value at a path of property names; a nested thing stands for its name."""
    if isinstance(value, list):
        for item in value:
            yield from texts_at(item, *path)
    elif isinstance(value, dict):
        if path:
            yield from texts_at(value.get(path[0]), *path[1:])
        else:
            yield from texts_at(value.get("name") or value.get("@value") or value.get("url"))
    elif isinstance(value, str) and not path and (text := tidy(html.unescape(value))):
        yield text


def entities(document: Document) -> list[Entity]:
    """The page's top-level things, JSON-LD first."""
    found: list[Entity] = []
    for script in document.root.iter("script"):
        if "ld+json" in script.get("type", "").lower():
            found.extend(_json_entities(read_json(script.text or ""), script))
    _follow_references(found)
    for scope in _SCOPES(document.root):
        if scope.get("itemprop", "mainEntity") in _MAIN_PROPERTIES or not _is_nested(scope):
            kinds = (scope.get("itemtype") or scope.get("typeof")).split()
            found.append(Entity(tuple(map(_short_name, kinds)), _properties([*scope]), scope))
    if loose := [e for e in _LOOSE_PROPERTIES(document.root) if e.get("itemtype") is None]:
        found.append(Entity((), _properties(loose), loose[0]))
    return found


def meta_tags(document: Document) -> dict[str, Element]:
    """The first meta tag of each name that has content."""
    tags: dict[str, Element] = {}
    for meta in document.root.iter("meta"):
        name = meta.get("property") or meta.get("name")
        if name and meta.get("content", "").strip():
            tags.setdefault(name.lower(), meta)
    return tags


def read_json(source: str) -> Any:
    """As much of a block as can be read, or None. Numbers stay the strings they were written as."""
    if len(source) > MAX_BLOCK_CHARS:
        return None
    source = _WRAPPING.sub("", source).strip()
    if re.match(r"[\s\[{]*&(?:quot|#34|#x22);", source):
        source = html.unescape(source)
    try:
        value = _read_values(source)
    except RecursionError:
        return None
    except ValueError:
        value = _repair(source)
    return _pruned(value, MAX_NESTING)


def _read_values(source: str) -> Any:
    """One value or several in a row. What follows the last, such as a semicolon, is ignored."""
    values: list[Any] = []
    while not values or source.startswith(("{", "[")):
        value, end = _DECODER.raw_decode(source)
        values.append(value)
        source = source[end:].lstrip(",; \t\r\n")
    return values[0] if len(values) == 1 else values


def _repair(source: str) -> Any:
    if len(source) > MAX_REPAIRED_CHARS:
        return None
    from json_repair import repair_json  # slow to load, and most blocks are sound

    try:
        return _read_values(str(repair_json(source, skip_json_loads=True, ensure_ascii=False)))
    except (ValueError, RecursionError, IndexError, AssertionError):
        return None


def _pruned(value: Any, depth: int) -> Any:
    if isinstance(value, dict):
        return {_short_name(k): _pruned(v, depth - 1) for k, v in value.items()} if depth else None
    if isinstance(value, list):
        return [_pruned(item, depth - 1) for item in value] if depth else None
    # An escape such as \ud800 gives half a character, which cannot be stored.
    if isinstance(value, str) and not value.isascii():
        return value.encode("utf-8", "replace").decode()
    return value


def _json_entities(value: Any, script: Element) -> Iterator[Entity]:
    if isinstance(value, list):
        for item in value:
            yield from _json_entities(item, script)
    elif isinstance(value, dict):
        if types := tuple(map(_short_name, texts_at(value.get("@type")))):
            yield Entity(types, value, script)
        for name in _MAIN_PROPERTIES:
            yield from _json_entities(value.get(name), script)


def _follow_references(found: list[Entity]) -> None:
    """In a graph, a thing's brand or offer may be only the `@id` of another."""
    things = {name: dict(entity.properties) for entity in found if (name := entity.text("@id"))}

    def follow(value: Any) -> Any:
        is_reference = isinstance(value, dict) and value.keys() <= {"@id", "@type"}
        return things.get(str(value.get("@id")), value) if is_reference else value

    for entity in found:
        for name in _REFERRING_PROPERTIES & entity.properties.keys():
            value = entity.properties[name]
            entity.properties[name] = [*map(follow, value if isinstance(value, list) else [value])]


def _short_name(name: str) -> str:
    return re.split(r"[/:#]", name.rstrip("/"))[-1]


def _is_nested(scope: Element) -> bool:
    return any(ancestor.get("itemtype") for ancestor in scope.iterancestors())


def _properties(elements: list[Element], depth: int = MAX_NESTING) -> dict[str, Any]:
    properties: dict[str, list[Any]] = {}
    pending = elements[::-1]
    while pending:
        element = pending.pop()
        kind = element.get("itemtype") or element.get("typeof")
        names = (element.get("itemprop") or element.get("property") or "").split()
        is_scope = bool(kind) or element.get("itemscope") is not None
        if is_scope and not names and (kind or "").endswith("Offer"):
            names = ["offers"]
        if names and depth:
            value = _properties([*element], depth - 1) if is_scope else None
            for name in names:
                properties.setdefault(_short_name(name), []).append(value or _value(element))
        if not is_scope:
            pending.extend(reversed(element))
    return properties


def _value(element: Element) -> str:
    for attribute in ("content", "datetime", "src", "value"):
        if value := element.get(attribute):
            return value
    if element.tag == "link" or element.get("itemprop") in ("url", "image", "availability"):
        return element.get("href") or text_of(element)
    return text_of(element)
