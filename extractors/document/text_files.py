"""Text files that people make themselves: gold, lists of URLs, audit sheets and settings."""

from __future__ import annotations

import csv
import gzip
import io
import logging
import re
import zlib
from functools import cache
from itertools import islice
from pathlib import Path

from w3lib.encoding import html_encoding, read_bom

from extractors.errors import InputError

MAX_TEXT_FILE_BYTES = 1024**3
DELIMITERS = ",;\t|"

_HEAD_BYTES = 64 * 1024
# Given hundreds of lines, w3lib takes a column of pound signs for Japanese.
_SAMPLE_LINES = 10
# An address in Western Europe makes w3lib prefer Windows-1252 to other Latin code pages.
_WESTERN_URL = "https://example.uk/"
_WORKBOOK_MARKS = (b"PK\x03\x04", b"\xd0\xcf\x11\xe0")
_NUL_BYTE = "a NUL byte, which a text file cannot hold; if it is text, save it as UTF-8"
# What is left around text copied from a Markdown page.
_CODE_FENCE = re.compile(r"\A(\s*)```\w*(\n.*\n)```\s*\Z", re.S)


def read_text_file(path: Path) -> str:
    """The file's text with `\\n` line ends, whichever system saved it."""
    try:
        if path.stat().st_size > MAX_TEXT_FILE_BYTES:
            raise InputError(f"{path}: larger than the limit of {MAX_TEXT_FILE_BYTES >> 30} GB")
        with gzip.open(path) if path.suffix.lower() == ".gz" else path.open("rb") as file:
            head = file.read(_HEAD_BYTES)
            _refuse_binary(path, head)
            body = head + file.read(MAX_TEXT_FILE_BYTES)
            if file.read(1):
                raise InputError(f"{path}: over {MAX_TEXT_FILE_BYTES >> 30} GB once unpacked")
    except (EOFError, zlib.error) as error:
        raise InputError(f"{path}: the gzip file is damaged or cut short") from error
    except OSError as error:
        raise unreadable(path, error) from error
    # DOS tools end a file with Ctrl-Z, and joined files keep each part's byte-order mark.
    text = _decode(path, body).rstrip("\x1a\0").replace("\ufeff", "")
    text = text.replace("\r\r\n", "\n").replace("\r\n", "\n").replace("\r", "\n")
    if "\0" in text:
        raise _error_after(path, text.partition("\0")[0], _NUL_BYTE)
    return _CODE_FENCE.sub(r"\1\2", text)


def _refuse_binary(path: Path, head: bytes) -> None:
    """Judges by the file's start, so that a video given by mistake is not read whole."""
    if head.startswith(_WORKBOOK_MARKS):
        raise InputError(f"{path}: a workbook or zip file, not text; save it as CSV")
    if b"\0" in head.rstrip(b"\x1a\0") and not read_bom(head)[0]:
        raise _error_after(path, head.partition(b"\0")[0].decode("latin-1"), _NUL_BYTE)


def _decode(path: Path, body: bytes) -> str:
    lines = (line for line in io.BytesIO(body) if not line.isascii())
    # Without its "<", a <meta> tag quoted in a value declares nothing.
    sample = b"".join(islice(lines, _SAMPLE_LINES)).replace(b"<", b" ")
    encoding = html_encoding(None, sample, url=_WESTERN_URL)
    if not encoding.startswith("utf"):
        _warn_once(f"{path}: not UTF-8, so read as {encoding}; if wrong, save it as UTF-8")
    try:
        return body.decode(encoding)
    except UnicodeDecodeError as error:
        before = body[: error.start].decode(encoding, "replace")
        raise _error_after(path, before, f"not valid {encoding}; save it as UTF-8") from error


@cache
def _warn_once(message: str) -> None:
    logging.getLogger(__name__).warning(message)


def cells_of(line: str, delimiter: str) -> list[str]:
    return next(csv.reader([line], delimiter=delimiter, skipinitialspace=True), [])


def unreadable(path: Path, error: OSError) -> InputError:
    return InputError(f"{path}: {(error.strerror or str(error)).lower()}")


def _error_after(path: Path, text_before: str, cause: str) -> InputError:
    line = text_before.count("\n") + 1
    return InputError(f"{path}, line {line}: {cause}")
