"""The steps that find an element from anywhere: by a label, a name or its tag."""

from __future__ import annotations

import re
from collections.abc import Iterator
from itertools import filterfalse, groupby, islice

from extractors.document import Element
from extractors.document.text import squash
from extractors.learning.examples.proposals import MAX_LABEL_CHARS
from extractors.learning.examples.steps import (
    attribute_tests,
    class_names,
    class_test,
    literal,
    tag_test,
)
from extractors.learning.selectors.objects import Shown
from extractors.tuning import EXAMPLE, SELECTOR

MAX_CLASSES = 3
MAX_UNIT_WORDS = 3
# How many siblings may stand between a label and its value.
LABEL_REACH = 3
_TELLING_TAGS = frozenset("h1 h2 h3 h4 title del s strike ins address time".split())

# A part of an XPath, and how likely it is to mean the same on other pages.
Rated = tuple[str, float]


def anchors(element: Element, shown: Shown) -> Iterator[Rated]:
    yield from named_steps(element)
    tag = tag_test(element)
    yield tag, SELECTOR.heading if tag == "h1" else SELECTOR.telling_tag * (tag in _TELLING_TAGS)
    for test, stability in (*_own_label_tests(element, shown), *_link_tests(element)):
        yield f"{tag}[{test}]", stability
    yield from _from_siblings(element, shown, "following-sibling", LABEL_REACH)
    for step, stability in _from_siblings(element, shown, "preceding-sibling", 1):
        yield step, stability + EXAMPLE.step
    previous, parent = element.getprevious(), element.getparent()
    before = previous.tail if previous is not None else None if parent is None else parent.text
    if label := _label_test(before or ""):
        stability = _rate(before or "", shown) + EXAMPLE.step
        yield f"text()[{label}]/following-sibling::{tag}[1]", stability


def named_steps(element: Element) -> Iterator[Rated]:
    """Of the ways to test a class, the shorter ones are a little better."""
    tag = tag_test(element)
    for test, stability in attribute_tests(element):
        # A name that is long or has a number is mostly that of one object, or of a position.
        is_passing = re.search(r"=.*\d|=.* .{30}", test)
        yield f"{tag}[{test}]", SELECTOR.numbered if is_passing else stability
    if numbered := re.match(r"([A-Za-z_-]{4,})\d", element.get("id", "")):
        yield f"{tag}[starts-with(@id, '{numbered[1]}')]", SELECTOR.numbered + SELECTOR.longer
    names = class_names(element)
    for name, stability in names[:MAX_CLASSES]:
        if element.get("class") == name:
            yield f"{tag}[@class={literal(name)}]", stability
            return
        yield f"{tag}[contains(@class, {literal(name)})]", stability + SELECTOR.longer
        yield f"{tag}[{class_test(name)}]", stability + 2 * SELECTOR.longer
    if len(names) > 1 and (whole := element.get("class", "")).isprintable():
        yield f"{tag}[@class={literal(whole)}]", names[-1][1] + 3 * SELECTOR.longer


def _from_siblings(element: Element, shown: Shown, axis: str, reach: int) -> Iterator[Rated]:
    """From the nearest one with text, or from an icon on the way there."""
    tag, place = tag_test(element), 1
    for sibling in islice(element.itersiblings(preceding=axis == "following-sibling"), reach):
        step, text = f"/{axis}::{tag}[{place}]", _start_of(sibling)
        for name, stability in islice(named_steps(sibling), 2):
            yield name + step, stability + SELECTOR.beside
        if test := _label_test(text, sibling):
            yield f"{tag_test(sibling)}[{test}]{step}", _rate(text, shown)
            if tag != "*" and place == 1 and sibling in (element.getprevious(), element.getnext()):
                any_tag = f"{tag_test(sibling)}[{test}]/{axis}::*[1]"
                yield any_tag, _rate(text, shown) + SELECTOR.longer
            if len(shown.values) > 1:
                yield f"{tag_test(sibling)}[{test}]/{axis}::{tag}", _rate(text, shown)
        for test, stability in _opening_tests(sibling, shown):
            yield f"{tag_test(sibling)}[{test}]{step}", stability + EXAMPLE.step
        if squash(text):
            return
        place += tag in ("*", sibling.tag)


def _own_label_tests(element: Element, shown: Shown) -> Iterator[Rated]:
    """The element is a label, opens with one, or has a word beside its number, as `3 beds` has."""
    text = _start_of(element)
    if squash(shown.text) not in squash(text):
        if test := _label_test(text, element):
            yield test, _rate(text, shown)
    yield from _opening_tests(element, shown)
    words = re.findall(r"[^\W\d_]{2,}|[%€$£]", text)
    if len(words) <= MAX_UNIT_WORDS and re.search(r"\d", text):
        for word in filterfalse(str.istitle, words):  # a name is no unit
            stem = re.sub(r"(?<=\w{3})s$", "", word)
            yield f"contains(text(), {literal(stem)})", _rate(word, shown) + EXAMPLE.step


def _link_tests(element: Element) -> Iterator[Rated]:
    """Where classes are generated, the folder that a link leads to still says what it is."""
    if element.tag == "a":
        if folder := re.search(r"(?<!/)/[a-z_-]{3,}/", element.get("href", "")):
            yield f"contains(@href, '{folder[0]}')", SELECTOR.other_label
        if element.get("title"):
            yield "@title", SELECTOR.other_label


def _opening_tests(element: Element, shown: Shown) -> Iterator[Rated]:
    first = next((text for text in element.itertext() if text.strip()), "")
    opening = _normalized(first.partition(shown.text)[0] if shown.text else first)
    label = "".join(opening.partition(":")[:2])
    # Words that open a block are seldom its label, unless they look like one.
    is_label = label.endswith(":") or _rate(label, shown) == SELECTOR.own_label
    if (is_label or element.tag != "div") and (test := _label_test(label, element, False)):
        yield test, _rate(label, shown) + SELECTOR.longer


def _label_test(text: str, holder: Element | None = None, is_whole: bool = True) -> str | None:
    """Characters that do not show, such as a non-breaking space, would not survive a paste."""
    label = _normalized(text)
    if len(label) > MAX_LABEL_CHARS or not any(map(str.isalpha, label)):
        return None
    # The whole text of every `div` is slow to gather, and matches those around the label too.
    is_own = holder is not None and holder.tag == "div" and label in _normalized(holder.text or "")
    subject = "normalize-space(text())" if is_own else "normalize-space()"
    if label.isprintable() and is_whole:
        return f"{subject}={literal(label)}"
    runs = ("".join(run).strip() for shows, run in groupby(label, str.isprintable) if shows)
    first, *others = filter(None, runs)
    opens = f"starts-with({subject}" if label.startswith(first) else "contains(."
    tests = [f"{opens}, {literal(first)})"]
    tests += [f"contains(., {literal(run)})" for run in others if squash(run)]
    if is_whole:
        tests.append(f"string-length({subject})={len(label)}")
    return " and ".join(tests)


def _rate(text: str, shown: Shown) -> float:
    if shown.label and squash(text) == squash(shown.label):
        return SELECTOR.own_label
    return SELECTOR.other_value if re.search(r"\d", text) else SELECTOR.other_label


def _start_of(element: Element) -> str:
    """Its text, or enough of it to tell that it is no label."""
    text = ""
    for part in element.itertext():
        if len(text := text + part) > 4 * MAX_LABEL_CHARS:
            if len(text := re.sub(r"[ \t\r\n]+", " ", text)) > 2 * MAX_LABEL_CHARS:
                break
    return _normalized(text)


def _normalized(text: str) -> str:
    """As `normalize-space` does, which takes no other space for one."""
    return re.sub(r"[ \t\r\n]+", " ", text).strip(" ")
