"""A page's bytes as the text that a browser shows."""

from __future__ import annotations

import html
import re
from codecs import BOM_UTF8
from dataclasses import dataclass
from urllib.parse import quote

from w3lib.encoding import (
    html_body_declared_encoding,
    html_to_unicode,
    http_content_type_encoding,
    read_bom,
)

_HUGE_REFERENCE = re.compile(r"&#\d{100,};?")
_QUERY = re.compile(r"([^?#]*\?)([^#]*)(.*)", re.S)
_PRINTABLE_ASCII = bytes(range(0x20, 0x7F))


@dataclass(frozen=True, slots=True)
class Decoded:
    """`evidence` is what settled the encoding: bom, header, meta or detection."""

    text: str
    encoding: str
    evidence: str


def decode(body: bytes, content_type: str | None = None, *, url: str | None = None) -> Decoded:
    """Never fails: invalid bytes become U+FFFD. The country in `url` guides detection."""
    url = url and url.encode("utf-8", "replace").decode()  # w3lib refuses a lone surrogate
    encoding, text = html_to_unicode(content_type, body, url=url)
    return Decoded(text, encoding, _evidence(body, content_type))


def as_utf8(body: bytes, content_type: str | None, url: str) -> tuple[bytes, str]:
    """The page in valid UTF-8, and its own encoding with the evidence in brackets."""
    decoded = decode(body, content_type, url=url)
    if decoded.encoding != "utf-8" or "\ufffd" in decoded.text:
        body = decoded.text.encode("utf-8", "replace")
    elif decoded.evidence == "bom":
        body = body.removeprefix(BOM_UTF8)
    return body, f"{decoded.encoding} ({decoded.evidence})"


def unescape(text: str) -> str:
    """Text with its character references read. `html.unescape` fails on thousands of digits."""
    return html.unescape(_HUGE_REFERENCE.sub("\ufffd", text)) if "&" in text else text


def encode_query(href: str, encoding: str) -> str:
    """The link with its query escaped as a browser does it on a page in this encoding."""
    link = _QUERY.fullmatch(href.strip())
    if link is None or link[2].isascii() or encoding.startswith("utf-"):
        return href
    query = re.sub("[\t\n\r]", "", link[2]).encode(encoding, "xmlcharrefreplace")
    # A character that the encoding lacks is sent as an escaped reference.
    query = re.sub(rb"&#(\d+);", rb"%26%23\1%3B", query)
    return link[1] + quote(query, _PRINTABLE_ASCII.replace(b"#", b"")) + link[3]


def _evidence(body: bytes, content_type: str | None) -> str:
    if read_bom(body)[1]:
        return "bom"
    if http_content_type_encoding(content_type):
        return "header"
    return "meta" if html_body_declared_encoding(body) else "detection"
