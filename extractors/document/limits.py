"""Keeps a page within what can be read in seconds, and says what that cost."""

from __future__ import annotations

import re

from lxml import etree

MAX_TAGS = 100_000
MAX_ATTRIBUTES = 300_000
# libxml2 takes time with the square of one tag's attributes.
MAX_ATTRIBUTES_PER_TAG = 1000
MAX_TEXT_CHARS = 2_000_000
# What each text keeps past that limit, so that the facts after a huge one are not lost.
SHORTENED_CHARS = 200
MAX_JSON_LD_CHARS = 2_000_000

# A smaller page is scanned only if one of its tags is at least this long.
_ALWAYS_SCANNED_BYTES = 1024 * 1024
_LONG_TAG_BYTES = 8 * 1024

_ALLOWED_TAGS = re.compile(rb"(?:[^<]*+<){%d}+[^<]*+" % MAX_TAGS)
_NAME = rb"<[a-z][^\s/>]*+"
_ATTRIBUTE = rb"""[\s/]*+[^\s/>][^\s/>=]*+(?:\s*+=\s*+(?:"[^"]*+"?|'[^']*+'?|[^\s>]*+))?+"""
_ATTRIBUTES = re.compile(_ATTRIBUTE)
_CROWDED_TAG = re.compile(rb"%s(?:%s){%d}+" % (_NAME, _ATTRIBUTE, MAX_ATTRIBUTES_PER_TAG), re.I)
_COMMENT_OR_TAG = re.compile(
    rb"<!(?=--).*?(?:-->|\Z)|(%s)((?:%s){0,%d}+)((?:%s)*+)"
    % (_NAME, _ATTRIBUTE, MAX_ATTRIBUTES_PER_TAG, _ATTRIBUTE),
    re.I | re.S,
)
# The parser lets these into a tree, but nothing else may.
_NOT_XML = re.compile("[\x00-\x08\x0b\x0c\x0e-\x1f\ufffe\uffff]")
_RAW_TEXT_ENDS = {
    b"<" + name: re.compile(rb"</%s|\Z" % name, re.I)
    for name in (b"script", b"style", b"textarea", b"title")
}


def limit_tags(source: bytes) -> tuple[bytes, str | None]:
    if len(source) <= 2 * MAX_TAGS or source.count(b"<") <= MAX_TAGS:
        return source, None
    allowed = _ALLOWED_TAGS.match(source)
    assert allowed is not None
    return allowed[0], f"cut at the limit of {MAX_TAGS:,} tags"


def needs_scan(source: bytes) -> bool:
    return len(source) > _ALWAYS_SCANNED_BYTES or _may_have_crowded_tag(source)


def limit_attributes(source: bytes) -> tuple[bytes, str | None]:
    if not needs_scan(source):
        return source, None
    kept: list[bytes] = []
    flaw, count, kept_until, at = None, 0, 0, 0
    while tag := _COMMENT_OR_TAG.search(source, at):
        at = tag.end()
        if not tag[1]:
            continue
        if (count := count + len(_ATTRIBUTES.findall(tag[2]))) > MAX_ATTRIBUTES:
            kept.append(source[kept_until : tag.start()])
            return b"".join(kept), f"cut at the limit of {MAX_ATTRIBUTES:,} attributes"
        if tag[3]:
            kept.append(source[kept_until : tag.start(3)])
            kept_until = at
            flaw = f"only the first {MAX_ATTRIBUTES_PER_TAG:,} attributes of a tag were read"
        raw_text_end = _RAW_TEXT_ENDS.get(tag[1].lower())
        if raw_text_end and source[at : at + 1] != b"/":
            at = next(raw_text_end.finditer(source, at)).end()
    return b"".join([*kept, source[kept_until:]]), flaw


def limit_text(root: etree._Element, source_size: int) -> str | None:
    if source_size <= MAX_TEXT_CHARS:
        return None
    flaw, room = None, MAX_TEXT_CHARS
    for element in root.iter():
        for place in ("tail",) if element.tag in ("script", "style") else ("text", "tail"):
            text = getattr(element, place) or ""
            if len(text) > (allowed := max(room, SHORTENED_CHARS)):
                setattr(element, place, _NOT_XML.sub(" ", text[:allowed]))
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


def _may_have_crowded_tag(source: bytes) -> bool:
    """Looks only where no tag ends for a long way, since a scan takes longer than parsing."""
    starts = {
        source.rfind(b"<", 0, at + 1)
        for at in range(0, len(source) - _LONG_TAG_BYTES, _LONG_TAG_BYTES)
        if source.find(b">", at, at + _LONG_TAG_BYTES) < 0
    }
    return any(_CROWDED_TAG.match(source, start) for start in starts)
