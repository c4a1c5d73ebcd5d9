"""The one place where a page becomes a tree. All tolerance for broken HTML lives here."""

from __future__ import annotations

import re
import threading
from contextlib import suppress
from dataclasses import dataclass, field
from typing import TypeAlias

from lxml import etree

from extractors.document.decoding import as_utf8, encode_query
from extractors.document.limits import (
    limit_attributes,
    limit_json_ld,
    limit_tags,
    limit_text,
)
from extractors.page import Page

Element: TypeAlias = etree._Element

MAX_PAGE_BYTES = 20 * 1024 * 1024
# In a page too deep for the parser, tags past this depth are left out and their text is kept.
MAX_DEPTH = 1000

_END_TAG = re.compile(rb"</(?:body|html)\s*>", re.I)
_TAG = re.compile(rb"<(/?)([a-zA-Z][\w:-]*+)[^<>]*+>")
_HEAD_CONTENT = etree.XPath("head/*")
_FOREIGN_QUERY = re.compile(rb'\?[^"<>?]*?(?:[\x80-\xff]|&(?!amp;)#?\w++;)')
_LINKS_WITH_QUERY = etree.XPath(
    "//@*[contains(., '?')][name() = 'href' or name() = 'src' or ../@http-equiv]"
)
_HEAD_TAGS = frozenset("base link meta noscript script style template title".split())
_NEVER_NESTING = frozenset(
    b"area base br col embed hr img input link meta source track wbr".split()
    + b"script style p li dt dd tr td th option".split()
)


class _PerThread(threading.local):
    """A parser holds the errors of its last page, so threads cannot share one."""

    def __init__(self) -> None:
        self.parser = etree.HTMLParser(
            encoding="utf-8",
            huge_tree=True,
            remove_comments=True,
            remove_pis=True,
            collect_ids=False,
        )


_THREAD = _PerThread()


@dataclass(slots=True, eq=False)
class Document:
    """A page in UTF-8, which is parsed when its tree is first asked for. `links` fills `base`.

    The copy of a list's record has that `record` as it stands in its page.
    """

    url: str
    source: bytes
    encoding: str
    is_cut: bool = False
    base: str | None = field(default=None, init=False)
    record: Element | None = None
    _root: Element | None = field(default=None, init=False)
    _flaw: str | None = field(default=None, init=False)

    @classmethod
    def of_tree(cls, url: str, root: Element, record: Element | None = None) -> Document:
        """A page that was built, not parsed, and so has no source."""
        document = cls(url, b"", "utf-8", record=record)
        document._root = root
        return document

    @property
    def codec(self) -> str:
        """The encoding's name alone."""
        return self.encoding.partition(" ")[0]

    @property
    def root(self) -> Element:
        return self._parse() if self._root is None else self._root

    @property
    def flaw(self) -> str | None:
        """Says so if a limit kept part of the page out of the tree."""
        if self._root is None:
            self._parse()
        return self._flaw

    @property
    def known_flaw(self) -> str | None:
        """For a page that may be judged by its source, which only the size limit can cut."""
        return self.flaw if self.is_cut else self._flaw

    def _parse(self) -> Element:
        size_flaw = f"cut at the page size limit of {MAX_PAGE_BYTES >> 20} MB" * self.is_cut
        source, tag_flaw = limit_tags(self.source)
        limited, attribute_flaw = limit_attributes(source)
        root, depth_flaw = _tree(limited), None
        if _hit_depth_limit():
            limited, attribute_flaw = limit_attributes(_flatten(source))
            root = _tree(limited)
            depth_flaw = f"tags nested deeper than {MAX_DEPTH} were flattened"
            if _hit_depth_limit():
                depth_flaw = "cut where its tags nest too deeply to read"
        flaws = [size_flaw, tag_flaw, attribute_flaw, depth_flaw]
        flaws += [limit_text(root, len(source)), limit_json_ld(root, len(source))]
        if self.codec != "utf-8" and _FOREIGN_QUERY.search(source):
            _encode_queries(root, self.codec)
        self._root, self._flaw = root, "; ".join(filter(None, flaws)) or None
        return root


def parse(page: Page) -> Document:
    """Never fails: a page with nothing in it gives an empty `html` element."""
    source, encoding = as_utf8(page.body[:MAX_PAGE_BYTES], page.content_type, page.url)
    return Document(page.url, source.replace(b"\0", b""), encoding, len(page.body) > MAX_PAGE_BYTES)


def _tree(source: bytes) -> Element:
    end = source.rfind(b"</body>")
    if end >= 0 and (rest := _END_TAG.sub(b"", source[end:])).strip():
        source = source[:end] + rest  # saves the second parse below on most such pages
    is_blank = not source or source.isspace()
    root: Element | None = None if is_blank else etree.fromstring(source, _THREAD.parser)
    if root is not None and _has_content_after_body(root):
        # Browsers carry on inside the body, so read it as if it had never been closed.
        root = etree.fromstring(_END_TAG.sub(b"", source), _THREAD.parser)
    if root is None:
        return etree.Element("html")
    _move_content_out_of_head(root)
    return root


def _move_content_out_of_head(root: Element) -> None:
    """With no `<body>` before them, libxml2 leaves tags newer than HTML 4 in the head."""
    if strays := [e for e in _HEAD_CONTENT(root) if e.tag not in _HEAD_TAGS]:
        body = root.find("body")
        (etree.SubElement(root, "body") if body is None else body)[:0] = strays


def _encode_queries(root: Element, codec: str) -> None:
    """Done in the tree, so that no reader of a link needs to know the page's encoding."""
    for link in _LINKS_WITH_QUERY(root):
        if not link.isascii():
            with suppress(ValueError):  # lxml reads control characters, but will not write them
                link.getparent().set(link.attrname, encode_query(link, codec))


def _has_content_after_body(root: Element) -> bool:
    body = root.find("body")
    if root.getnext() is not None:
        return True
    return body is not None and (body.getnext() is not None or bool((body.tail or "").strip()))


def _hit_depth_limit() -> bool:
    last = _THREAD.parser.error_log.last_error
    return last is not None and "depth" in last.message.lower()


def _flatten(source: bytes) -> bytes:
    """Leaves out the tags that would open past `MAX_DEPTH`, and their end tags."""
    open_tags: list[bytes] = []
    left_out: dict[bytes, int] = {}

    def keep(tag: re.Match[bytes]) -> bytes:
        name = tag[2].lower()
        if name in _NEVER_NESTING:
            return tag[0]
        if not tag[1]:
            if len(open_tags) >= MAX_DEPTH:
                left_out[name] = left_out.get(name, 0) + 1
                return b" "
            open_tags.append(name)
        elif left_out.get(name):
            left_out[name] -= 1
            return b" "
        elif name in open_tags:
            while open_tags.pop() != name:
                pass
        return tag[0]

    return _TAG.sub(keep, source)
