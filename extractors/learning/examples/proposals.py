"""The rules that might give an example on the page that shows it."""

from __future__ import annotations

import re
import unicodedata
from collections.abc import Iterator
from dataclasses import replace
from itertools import islice
from typing import Any, NamedTuple

from lxml import etree

from extractors.corrections import AddedField
from extractors.corrections.json_paths import page_data, text_of_value
from extractors.document import Document, Element
from extractors.document.outline import xpath_of
from extractors.document.places import TEST_IDS
from extractors.document.text import NOT_TEXT, text_of, tidy
from extractors.learning.examples.steps import literal, name_tests, tag_test
from extractors.tuning import EXAMPLE

MAX_PLACES = 8
MAX_JSON_PLACES = 3
# How many elements above the value may anchor it.
REACH = 5
MAX_LABEL_CHARS = 40
# A text may be this much longer than the example that is cut out of it.
MAX_CONTEXT_CHARS = 200

_VALUE_ATTRIBUTES = ("content", "href", "src", "datetime", "title", "alt", "aria-label", "value")
_FIGURE = re.compile(r"\d+(?:[.,]\d+)*")
_TEXT_BEFORE = etree.XPath("preceding::text()[normalize-space()][1]")


class Proposal(NamedTuple):
    """`stability` says how likely the rule is to mean the same on other pages."""

    rule: AddedField
    stability: float


def is_same(text: str, example: str) -> bool:
    return _as_shown(text).casefold() == _as_shown(example).casefold()


def _as_shown(text: str) -> str:
    return unicodedata.normalize("NFC", tidy(text))


def propose(added: AddedField, example: str, document: Document) -> list[Proposal]:
    """Only rules that do give the example here."""
    example = _as_shown(example)
    # Most pages lack it, and their bytes tell that much sooner.
    word = max(re.findall(r"[a-z0-9]*", example.lower()), key=len).encode()
    if document.source and word not in document.source.lower():
        return []
    found = [*_in_elements(added, example, document), *_in_data(added, example, document)]
    return [p for p in found if any(is_same(text, example) for text, _ in p.rule.read(document))]


def _in_elements(added: AddedField, example: str, document: Document) -> Iterator[Proposal]:
    places = [
        (element, ending, text, regexes)
        for element, ending, text in _texts_with(example, document.root)
        if (regexes := cutting_regexes(added, example, text))
    ]
    # On a page that often names it, the heading comes first and attributes last.
    places.sort(key=lambda place: (len(place[2]), place[0].tag != "h1", "@" in place[1]))
    for element, ending, _, regexes in places[:MAX_PLACES]:
        for xpath, stability in _xpaths(element, ending):
            for regex in regexes:
                rule = replace(added, example=None, xpath=xpath, regex=regex)
                cost = EXAMPLE.cut * (regex != added.regex) + EXAMPLE.attribute * ("@" in ending)
                yield Proposal(rule, stability + cost)


def _texts_with(example: str, root: Element) -> Iterator[tuple[Element, str, str]]:
    """The innermost elements, their own texts and their attributes, with the XPath's last step."""
    wanted = example.casefold()
    for element in root.iter("*"):
        for name, value in element.items():
            if may_hold_value(name) and wanted in (text := tidy(value)).casefold():
                yield element, f"/@{name}", text
    waiting = [root]
    while waiting:
        element = waiting.pop()
        inner = [e for e in element if e.tag not in NOT_TEXT and wanted in text_of(e).casefold()]
        waiting += reversed(inner)
        own = filter(None, map(tidy, element.xpath("text()[normalize-space()]")))
        for number, text in enumerate(own if len(element) else (), 1):
            if wanted in text.casefold():
                yield element, f"/text()[normalize-space()][{number}]", text
        if not inner and wanted in (text := text_of(element)).casefold():
            yield element, "", text


def may_hold_value(attribute: str) -> bool:
    is_data = re.fullmatch(r"data-[a-z-]+", attribute) and attribute not in TEST_IDS
    return attribute in _VALUE_ATTRIBUTES or bool(is_data)


def cutting_regexes(added: AddedField, example: str, text: str) -> list[str | None]:
    """Ways to take the example from a text, by the words on either side of it."""
    if any(is_same(part, example) for part in added.cut(text)):
        return [added.regex]
    edges = rf"(?<!\w)(?<!\d[.,]){re.escape(example)}(?![.,]\d)"
    is_figure = _FIGURE.fullmatch(example)
    found = re.search(edges + (r"(?!\d)" if is_figure else r"(?!\w)"), text, re.I)
    if added.regex or not found or len(text) > len(example) + MAX_CONTEXT_CHARS:
        return []
    if added.type == "list":
        return [None]  # its items are parted later
    word = r"[^\W\d]+|\d+|\S"
    before, after = re.findall(word, text[: found.start()]), re.findall(word, text[found.end() :])
    # A colon alone does not tell one label from the next.
    lead = _words_pattern(before[-2:] if before[-1:] == [":"] else before[-1:]) or "^"
    tail = _words_pattern(after[:1])
    if is_figure:
        value = f"({_FIGURE.pattern})"
        return [rf"{value}\s*{tail}", rf"{lead}\s*{value}"] if tail else [rf"{lead}\s*{value}"]
    return [rf"{lead}\s*(.+?)\s*(?:{tail}|$)" if tail else rf"{lead}\s*(.+)"]


def _words_pattern(words: list[str]) -> str:
    # A count's noun may be singular on another page.
    return r"\s*".join(
        r"\d+" if word.isdecimal() else re.sub(r"(?<=\w{3})s$", "s?", re.escape(word))
        for word in words
    )


def _xpaths(element: Element, ending: str) -> Iterator[tuple[str, float]]:
    """By the label before it, by each name on it or above it, and by its position alone."""
    if not ending.startswith("/@") and (label := _label_before(element, ending)):
        value = f"//text()[normalize-space()={label}]/following::text()[normalize-space()][1]"
        if not ending:
            value += f"/ancestor::{tag_test(element)}[1]"
        yield value, EXAMPLE.label
        yield f"({value})[1]", EXAMPLE.label + EXAMPLE.step
    loose = exact = ending
    for height, above in enumerate(islice((element, *element.iterancestors()), REACH)):
        for test, stability in name_tests(above):
            anchor = f"//{tag_test(above)}[{test}]"
            stability += EXAMPLE.step * height
            yield anchor + loose, stability
            yield f"({anchor}{loose})[1]", stability + EXAMPLE.step
            if exact != loose:
                yield anchor + exact, stability + EXAMPLE.counted
        place = 1 + len(list(above.itersiblings(tag_test(above), preceding=True)))
        loose, exact = f"/{tag_test(above)}{loose}", f"/{tag_test(above)}[{place}]{exact}"
    if element.tag == "h1":
        yield f"//h1{ending}", EXAMPLE.named_class
    # Counting only the elements with the same ancestors lets other blocks come and go.
    by_tags = "".join(f"/{tag_test(e)}" for e in reversed((element, *element.iterancestors())))
    if element in (alike := element.xpath(by_tags)):
        yield f"({by_tags})[{alike.index(element) + 1}]{ending}", EXAMPLE.position
    yield xpath_of(element) + ending, EXAMPLE.position


def _label_before(element: Element, ending: str) -> str | None:
    before = _TEXT_BEFORE(element)
    if ending:
        before = element.xpath(f".{ending}/preceding::text()[normalize-space()][1]")
    # XPath takes no other space for one.
    label = re.sub(r"[ \t\r\n]+", " ", before[0]).strip(" ") if before else ""
    is_label = len(label) <= MAX_LABEL_CHARS and any(map(str.isalpha, label))
    return literal(label) if is_label and label.replace("\xa0", " ").isprintable() else None


def _in_data(added: AddedField, example: str, document: Document) -> Iterator[Proposal]:
    paths = (
        path
        for data, _ in page_data(document)
        for path, text in json_leaves(data, "$")
        if any(is_same(part, example) for part in added.cut(text))
    )
    for path in sorted(dict.fromkeys(paths), key=len)[:MAX_JSON_PLACES]:
        yield Proposal(replace(added, example=None, jsonpath=path), EXAMPLE.data)


def json_leaves(value: Any, path: str) -> Iterator[tuple[str, str]]:
    """Each plain value's JSON path and text."""
    if isinstance(value, list):
        for item in value:
            yield from json_leaves(item, f"{path}[*]")
    elif isinstance(value, dict):
        for key, item in value.items():
            # A key with digits is mostly an id, which differs from page to page.
            is_plain = re.fullmatch(r"[A-Za-z_]+\d?\d?", str(key))
            yield from json_leaves(item, f"{path}.{key if is_plain else '*'}")
    else:
        yield path, text_of_value(value)
