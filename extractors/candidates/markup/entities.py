"""What a page says about itself for machines: JSON-LD, microdata, RDFa and OpenGraph."""

from __future__ import annotations

import json
import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property, lru_cache
from itertools import islice
from typing import Any

from lxml import etree

from extractors.candidates.candidate import Candidate, Hints, Locator
from extractors.document.decoding import unescape
from extractors.document.limits import json_ld_scripts
from extractors.document.outline import xpath_of
from extractors.document.parsing import Document, Element
from extractors.document.text import text_of, tidy

# These three are for a whole page, so that many blocks cost no more than one.
MAX_MICRODATA_CHARS = 2_000_000
MAX_REPAIRED_CHARS = 50_000
MAX_ENTITIES = 1000
MAX_NESTING = 12
MAX_REFERENCES = 10_000
# From a group to a variant, its offer, and that offer's price.
REFERENCE_DEPTH = 4

GTIN_PROPERTIES = ("gtin", "gtin13", "gtin12", "gtin14", "gtin8", "isbn")

_WRAPPING = re.compile(r"^\s*+(?:(?://|/\*)?\s*<!\[CDATA\[\s*(?:\*/)?|<!--)")
_SCHEMA_TERM = re.compile(r"https?://schema\.org/|schema:")
_BETWEEN_VALUES = re.compile(r"[,; \t\r\n]*(?=[{\[])")
# What visiting an element costs, in characters of the allowance.
_ELEMENT_CHARS = 10
_DECODER = json.JSONDecoder(strict=False, parse_float=str, parse_int=str)
_SCOPES = etree.XPath("/descendant::*/@itemtype/.. | /descendant::*/@typeof/..")
_LOOSE_PROPERTIES = etree.XPath("/descendant::*/@itemprop/parent::*[not(ancestor::*[@itemtype])]")
# Properties that hold the thing a page is about, rather than something related to it.
_MAIN_PROPERTIES = ("@graph", "mainEntity", "about", "itemOffered", "itemReviewed", "object")
_REFERENCE_KEYS = {"@id", "@type"}
_REFERRING_PROPERTIES = frozenset(
    ("brand", "manufacturer", "offers", "image", "author", "hasVariant", "priceSpecification")
)


@dataclass
class Entity:
    """One typed thing. Nested things are dictionaries; every leaf is a string.

    `json_path` leads to it within its element.
    """

    types: tuple[str, ...]
    properties: dict[str, Any]
    element: Element
    json_path: str = "$"

    def candidates(self, *path: str) -> Iterator[Candidate]:
        return (self.candidate(text, path) for text in self.texts(*path))

    def candidate(self, text: str, path: Sequence[str], key: str | None = None) -> Candidate:
        locator = Locator(self.xpath, json_path=".".join((self.json_path, *path)))
        return Candidate(text, "markup", locator, Hints(key=key or ".".join(path)))

    @cached_property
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
            term = value.get("@id") if _SCHEMA_TERM.match(str(value.get("@id"))) else None
            named = term or value.get("name") or value.get("@value") or value.get("url")
            yield from texts_at(named)
    elif isinstance(value, str) and not path and (text := tidy(unescape(value))):
        yield text


def things_at(thing: dict[str, Any], name: str) -> list[dict[str, Any]]:
    value = thing.get(name)
    return [v for v in (value if isinstance(value, list) else [value]) if isinstance(v, dict)]


@dataclass(slots=True)
class _Allowance:
    """How much more of a page's microdata will be read, and how much more JSON mended."""

    chars: int = MAX_MICRODATA_CHARS
    repaired_chars: int = MAX_REPAIRED_CHARS


def entities(document: Document) -> list[Entity]:
    """The page's top-level things, JSON-LD first."""
    allowance = _Allowance()
    found = list(islice(_json_ld(document.root, allowance), MAX_ENTITIES))
    _follow_references(found)
    lower = document.source.lower()
    if lower and not any(map(lower.__contains__, (b"itemprop", b"itemtype", b"typeof"))):
        return found
    return found + list(islice(_microdata(document.root, allowance), MAX_ENTITIES))


def _json_ld(root: Element, allowance: _Allowance) -> Iterator[Entity]:
    for script in json_ld_scripts(root):
        yield from _json_entities(_read_json(script.text or "", allowance), script)


def _microdata(root: Element, allowance: _Allowance) -> Iterator[Entity]:
    for scope in _SCOPES(root):
        if scope.get("itemprop", "mainEntity") in _MAIN_PROPERTIES or not _is_nested(scope):
            kinds = (scope.get("itemtype") or scope.get("typeof") or "").split()
            yield Entity(tuple(map(_short_name, kinds)), _properties([*scope], allowance), scope)
    if loose := [e for e in _LOOSE_PROPERTIES(root) if e.get("itemtype") is None]:
        yield Entity((), _properties(loose, allowance), loose[0])


def meta_tags(document: Document) -> dict[str, Element]:
    """The first meta tag of each name that has content."""
    tags: dict[str, Element] = {}
    for meta in document.root.iter("meta"):
        name = meta.get("property") or meta.get("name")
        if name and meta.get("content", "").strip():
            tags.setdefault(name.lower(), meta)
    return tags


def _read_json(source: str, allowance: _Allowance) -> Any:
    """As much of a block as can be read, or None. Numbers stay the strings they were written as."""
    source = _WRAPPING.sub("", source).strip()
    if re.match(r"[\s\[{]*&(?:quot|#34|#x22);", source):
        source = unescape(source)
    try:
        value = _read_values(source)
    except RecursionError:
        return None
    except ValueError:
        value = _repair(source, allowance)
    return _pruned(value, MAX_NESTING)


def _read_values(source: str) -> Any:
    """One value or several in a row. What follows the last, such as a semicolon, is ignored."""
    value, end = _DECODER.raw_decode(source)
    values = [value]
    while between := _BETWEEN_VALUES.match(source, end):
        value, end = _DECODER.raw_decode(source, between.end())
        values.append(value)
    return values[0] if len(values) == 1 else values


def _repair(source: str, allowance: _Allowance) -> Any:
    if len(source) > allowance.repaired_chars:
        return None
    allowance.repaired_chars -= len(source)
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
    return whole_characters(value) if isinstance(value, str) else value


def whole_characters(text: str) -> str:
    """An escape such as \\ud800 gives half a character, which cannot be stored."""
    return text if text.isascii() else text.encode("utf-8", "replace").decode()


def _json_entities(value: Any, script: Element, path: str = "$") -> Iterator[Entity]:
    if isinstance(value, list):
        for index, item in enumerate(value):
            yield from _json_entities(item, script, f"{path}[{index}]")
    elif isinstance(value, dict):
        if types := tuple(map(_short_name, texts_at(value.get("@type")))):
            yield Entity(types, value, script, path)
        for name in _MAIN_PROPERTIES:
            yield from _json_entities(value.get(name), script, f"{path}.{name}")


def _follow_references(found: list[Entity]) -> None:
    """In a graph, a thing's brand or offer may be only the `@id` of another."""
    things = {name: dict(entity.properties) for entity in found if (name := entity.text("@id"))}
    groups = [entity for entity in found if "ProductGroup" in entity.types]
    if len(groups) == 1 and "hasVariant" not in groups[0].properties:
        members = (
            e for e in found if e.properties.keys() & {"isVariantOf", "inProductGroupWithID"}
        )
        groups[0].properties["hasVariant"] = [dict(member.properties) for member in members]
    room = MAX_REFERENCES

    def follow(value: Any, depth: int) -> Any:
        """Copies are made, since two things may refer to each other."""
        nonlocal room
        if isinstance(value, str) or (isinstance(value, dict) and value.keys() <= _REFERENCE_KEYS):
            value = things.get(value if isinstance(value, str) else str(value.get("@id")), value)
        if not isinstance(value, dict) or not depth or (room := room - 1) < 0:
            return value
        return value | {
            name: [follow(item, depth - 1) for item in (its if isinstance(its, list) else [its])]
            for name, its in value.items()
            if name in _REFERRING_PROPERTIES
        }

    for entity in found:
        if entity.properties.keys() - _REFERENCE_KEYS:
            entity.properties = follow(entity.properties, REFERENCE_DEPTH)


@lru_cache(maxsize=4096)
def _short_name(name: str) -> str:
    return whole_characters(re.split(r"[/:#]", name.rstrip("/"))[-1])


def _is_nested(scope: Element) -> bool:
    return any(ancestor.get("itemtype") for ancestor in scope.iterancestors())


def _properties(
    elements: list[Element], allowance: _Allowance, depth: int = MAX_NESTING
) -> dict[str, Any]:
    properties: dict[str, list[Any]] = {}
    pending = elements[::-1]
    while pending and allowance.chars > 0:
        element = pending.pop()
        allowance.chars -= _ELEMENT_CHARS
        kind = element.get("itemtype") or element.get("typeof")
        names = (element.get("itemprop") or element.get("property") or "").split()
        is_scope = bool(kind) or element.get("itemscope") is not None
        if is_scope and not names and (kind or "").endswith("Offer"):
            names = ["offers"]
        if names and depth:
            nested = _properties([*element], allowance, depth - 1) if is_scope else None
            value = nested or _value(element, allowance)
            for name in dict.fromkeys(names):
                properties.setdefault(_short_name(name), []).append(value)
        if not is_scope:
            pending.extend(reversed(element))
    return properties


def _value(element: Element, allowance: _Allowance) -> str:
    for attribute in ("content", "datetime", "src", "value"):
        if value := element.get(attribute):
            return value
    is_link = element.tag == "link" or element.get("itemprop") in ("url", "image", "availability")
    if is_link and (href := element.get("href")):
        return href
    # Properties inside properties give the same text again and again.
    text = text_of(element)
    allowance.chars -= len(text) + _ELEMENT_CHARS * sum(1 for _ in element.iterdescendants())
    return text
