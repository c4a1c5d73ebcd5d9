"""Bytes to text: byte-order mark, then HTTP header, then meta tag, then detection."""

from __future__ import annotations

import codecs
import html
import re
from dataclasses import dataclass
from itertools import islice

import webencodings

# Browsers look at 1 kB, but they also start again when the tag turns up later.
META_SCAN_BYTES = 64 * 1024
DETECTION_BYTES = 16 * 1024

_BOMS = (
    (codecs.BOM_UTF32_LE, "utf-32"),
    (codecs.BOM_UTF32_BE, "utf-32"),
    (codecs.BOM_UTF8, "utf-8-sig"),
    (codecs.BOM_UTF16_LE, "utf-16"),
    (codecs.BOM_UTF16_BE, "utf-16"),
)
_CHARSET = re.compile(r"""charset\s*[=:]\s*+["']?\s*([\w.:-]+)""", re.I)
_DECLARATION = re.compile(
    rb"""<!--.*?(?:-->|\Z)|<meta\b[^<>]*?char-?set\s*[=:]\s*+["']?\s*([\w.:-]+)"""
    rb"""|<\?xml[^<>]*?encoding\s*=\s*["']([\w.:-]+)""",
    re.I | re.S,
)
_NON_ASCII_RUN = re.compile(rb"(?<![^<>])[^<>\x80-\xff]*+[\x80-\xff][^<>]*+")
_ENDLESS_REFERENCE = re.compile(r"&#\d{100,};?")
# What browsers really decode under these names.
_SUPERSETS = {"shift_jis": "cp932", "gbk": "gb18030", "euc_kr": "cp949", "big5": "big5hkscs"}
# In order of preference, for when several fit equally well.
_DETECTABLE = ["cp1252", "cp1251", "cp932", "gb18030", "cp1250", "cp949", "big5hkscs", "euc_jp"]
_DETECTABLE += ["cp1256", "cp1253", "cp1254", "cp1255", "cp874", "koi8_r"]
_NON_LATIN_WORD = re.compile(rb"[\x80-\xff]{3}")


@dataclass(frozen=True, slots=True)
class Decoded:
    """`evidence` is what settled the encoding: bom, header, meta or detection."""

    text: str
    encoding: str
    evidence: str


def decode(body: bytes, content_type: str | None = None) -> Decoded:
    """Never fails: bytes that the encoding cannot hold become U+FFFD."""
    for mark, encoding in _BOMS:
        if body.startswith(mark):
            return Decoded(body.decode(encoding, "replace"), encoding.removesuffix("-sig"), "bom")
    if wide := _wide_encoding(body):
        return Decoded(body.decode(wide, "replace"), wide, "detection")

    header = _CHARSET.search(content_type or "")
    for evidence in ("header", "meta"):
        declared = _meta_encoding(body) if evidence == "meta" else header and _codec(header[1])
        if declared and not _contradicts(text := body.decode(declared, "replace"), declared):
            return Decoded(text, declared, evidence)
    text = body.decode("utf-8", "replace")
    if not _contradicts(text, "utf-8"):
        return Decoded(text, "utf-8", "detection")
    detected = _detect(body)
    return Decoded(body.decode(detected, "replace"), detected, "detection")


def unescape(text: str) -> str:
    """Text with its character references read. `html.unescape` fails on thousands of digits."""
    return html.unescape(_ENDLESS_REFERENCE.sub("\ufffd", text)) if "&" in text else text


def _contradicts(text: str, encoding: str) -> bool:
    """A page that an editor saved again keeps its old declaration; a few bad bytes do not count."""
    if encoding != "utf-8" or "\ufffd" not in text:
        return False
    non_ascii = len(text) - len(text.encode("ascii", "ignore"))
    return 2 * text.count("\ufffd") > non_ascii


def _wide_encoding(body: bytes) -> str | None:
    """UTF-16 with no mark: every other byte of the opening markup is zero."""
    head = body[:64]
    if len(head) >= 8 and b"\0" in head:
        for encoding, zeros, letters in (("utf-16-le", 1, 0), ("utf-16-be", 0, 1)):
            if head[zeros::2].count(0) > len(head) / 4 and 0 not in head[letters::2]:
                return encoding
    return None


def _codec(label: str) -> str | None:
    """The Python codec for a label, as browsers read it: ISO-8859-1 means Windows-1252."""
    compact = re.sub(r"^(?:win(?:dows)?|ansi)", "cp", re.sub(r"[-_]", "", label.lower()))
    spellings = (label, label.replace("_", "-"), compact)
    known = next(filter(None, map(webencodings.lookup, spellings)), None)
    if known is None or known.name in ("replacement", "x-user-defined"):
        return None
    name: str = known.codec_info.name
    # A declaration that could be read as ASCII cannot be right about UTF-16.
    return "utf-8" if name.startswith("utf-16") else _SUPERSETS.get(name, name)


def _meta_encoding(body: bytes) -> str | None:
    for found in _DECLARATION.finditer(body, 0, META_SCAN_BYTES):
        label = found[1] or found[2]
        if label and (codec := _codec(label.decode("ascii"))):
            return codec
    return None


def _detect(body: bytes) -> str:
    # Imported here because few pages need it and it is slow to load.
    from charset_normalizer import from_bytes

    runs = islice(_NON_ASCII_RUN.finditer(body), DETECTION_BYTES)
    sample = b" ".join(run[0] for run in runs)[:DETECTION_BYTES]
    # Accents standing alone among ASCII letters are too few to tell Latin code pages apart.
    if len(sample) < 2000 and not _NON_LATIN_WORD.search(sample):
        return "cp1252"
    matches = from_bytes(sample, cp_isolation=_DETECTABLE, preemptive_behaviour=False)
    if (best := matches.best()) is None:
        return "cp1252"
    return next((name for name in _DETECTABLE if name in best.could_be_from_charset), best.encoding)
