"""A page as a stream of tags and words."""

from __future__ import annotations

from typing import NamedTuple
from zlib import crc32

from lxml import etree

from extractors.document import Document, Element
from extractors.document.text import NOT_TEXT
from extractors.methods.tag_tokens import kind_of

# A stretch of the stream: its first place, and the place after its last.
Span = tuple[int, int]


class Stream(NamedTuple):
    """A token is its role, a space and its text. `owners` has each word's element.

    The role is a checksum of the path from the root, so that a word in a table and the same word
    in a description are two tokens.
    """

    tokens: list[str]
    owners: list[Element | None]


def tokenise(document: Document) -> Stream:
    tokens: list[str] = []
    owners: list[Element | None] = []
    # Each open element's role, as a number and as a prefix, and its end tag.
    stack: list[tuple[int, str, str, Element]] = [(0, "", "", document.root)]
    walk = etree.iterwalk(document.root, events=("start", "end"))
    for event, element in walk:
        if element.tag in NOT_TEXT:
            if event == "start":
                walk.skip_subtree()
                continue
            text = element.tail
        else:
            if event == "start":
                kind = kind_of(element)
                role = crc32(f"/{kind}".encode(), stack[-1][0])
                prefix = f"{role:x} "
                stack.append((role, prefix, f"{prefix}</{kind}>", element))
                tokens.append(f"{prefix}<{kind}>")
                text = element.text
            else:
                tokens.append(stack.pop()[2])
                text = element.tail
            owners.append(None)
        if text and (words := text.split()):
            _, prefix, _, owner = stack[-1]
            tokens += [prefix + word for word in words]
            owners += [owner] * len(words)
    return Stream(tokens, owners)


def is_tag(token: str) -> bool:
    return " <" in token and token.endswith(">")


def spelling(token: str) -> str:
    return token.partition(" ")[2]
