"""Finding the blocks of data in a page that may describe its object."""

from __future__ import annotations

import re
from collections.abc import Callable, Iterator
from typing import Any, NamedTuple

from lxml import etree

from extractors.candidates.scripts import frameworks
from extractors.candidates.scripts.literals import Allowance, literals, read_json
from extractors.document import Document, Element

MAX_STATE_CHARS = 5_000_000

_NAME_KEY = re.compile(
    r"""(?:name|Name|title|Title|headline)(?:\\*["']|\\u0022|\\x22|%22)?\s*[:%]"""
)
_JSON_IN_ATTRIBUTE = re.compile(rb"""=["']\[?\{\s*(?:"|&quot;|&#34;|&#x22;)""")
_JSON_ATTRIBUTES = etree.XPath("//@*[starts-with(., '{') or starts-with(., '[{')]")


class State(NamedTuple):
    """`name` is the variable or the attribute that was given the data."""

    data: Any
    element: Element
    name: str = ""
    attribute: str | None = None


def find_states(document: Document, is_promising: Callable[[str], bool]) -> Iterator[State]:
    """Only text that names something and `is_promising` is parsed, until the limit is reached."""
    return _states(document, lambda text: bool(_NAME_KEY.search(text)) and is_promising(text))


def all_states(document: Document) -> Iterator[State]:
    return _states(document, lambda text: True)


def _states(document: Document, is_wanted: Callable[[str], bool]) -> Iterator[State]:
    room, allowance = MAX_STATE_CHARS, Allowance()

    def admits(text: str) -> bool:
        nonlocal room
        if len(text) > room or not is_wanted(text):
            return False
        room -= len(text)
        return True

    pushes = []
    for script in document.root.iter("script"):
        kind, text = script.get("type", "").lower(), script.text or ""
        if "__next_f.push" in text[:100]:
            pushes.append(script)
        elif "ld+json" not in kind and admits(text):
            for name, data in _script_data(script, text, allowance):
                if "__ref" in text or "ROOT_QUERY" in text:
                    frameworks.follow_references(data)
                yield State(data, script, name)
    texts = [script.text or "" for script in pushes]
    if pushes and admits("".join(texts)):
        yield State(frameworks.next_rows(texts), pushes[0])
    if _JSON_IN_ATTRIBUTE.search(document.source):
        for value in _JSON_ATTRIBUTES(document.root):
            if admits(value) and (data := read_json(value)):
                yield State(data, value.getparent(), value.attrname, value.attrname)


def _script_data(script: Element, text: str, allowance: Allowance) -> Iterator[tuple[str, Any]]:
    data = read_json(text)
    if isinstance(data, list) and ("NUXT" in script.get("id", "") or script.get("data-nuxt-data")):
        yield "", frameworks.nuxt_3_state(data)
    elif isinstance(data, dict | list):
        yield script.get("id", ""), data
    elif "__NUXT__" in text and (data := frameworks.nuxt_2_state(text, allowance)):
        yield "", data
    else:
        yield from literals(text, allowance)
