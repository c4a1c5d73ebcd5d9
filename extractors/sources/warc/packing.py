"""Opens the WARCs in a file: gzipped, in Zstandard, or in a zip such as a WACZ."""

from __future__ import annotations

import gzip
import lzma
import zlib
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass
from io import BufferedIOBase
from pathlib import Path, PurePosixPath
from typing import IO, TypeVar, cast
from zipfile import BadZipFile, ZipFile

from backports import zstd

from extractors.sources.content import (
    ARCHIVE_SUFFIX,
    GZIP_MARK,
    ZIP_MARK,
    ZSTD_DICTIONARY_MARK,
    ZSTD_MARK,
)
from extractors.sources.warc.inflating import open_gzip

# The format asks for 8 MB.
MAX_DICTIONARY_BYTES = 32 * 1024 * 1024
# A WACZ of several crawls holds a WACZ for each.
MAX_ZIP_DEPTH = 2
DAMAGE = (zlib.error, gzip.BadGzipFile, zstd.ZstdError, lzma.LZMAError, BadZipFile)

Given = TypeVar("Given")
Opened = TypeVar("Opened")


@dataclass(frozen=True)
class Warc:
    """A file, or with `members` a file in a zip, which may be in a zip itself."""

    path: Path
    members: tuple[str, ...] = ()

    @property
    def location(self) -> Path:
        return Path("/".join([str(self.path), *self.members]))

    @contextmanager
    def open_packed(self) -> Iterator[IO[bytes]]:
        with ExitStack() as opened:
            file: IO[bytes] = opened.enter_context(self.path.open("rb"))
            for member in self.members:
                package = opened.enter_context(ZipFile(file))
                file = opened.enter_context(_supported(package.open, member))
            yield file

    @contextmanager
    def open(self) -> Iterator[BufferedIOBase]:
        """The records as they were written. Reading raises `EOFError` or one of `DAMAGE`."""
        with self.open_packed() as file:
            mark = _mark(file)
            if mark.startswith(GZIP_MARK):
                yield open_gzip(file)
            elif mark in (ZSTD_MARK, ZSTD_DICTIONARY_MARK):
                dictionary = _read_dictionary(file) if mark == ZSTD_DICTIONARY_MARK else None
                yield zstd.ZstdFile(file, zstd_dict=dictionary)
            else:
                yield cast(BufferedIOBase, file)

    def contents(self) -> list[Warc]:
        """The archives in it, in name order, if it is a zip that has any. Else itself."""
        with self.open_packed() as file:
            if _mark(file) != ZIP_MARK or len(self.members) == MAX_ZIP_DEPTH:
                return [self]
            names = sorted(filter(_is_archive, set(_supported(ZipFile, file).namelist())))
        return [Warc(self.path, (*self.members, name)) for name in names] or [self]


def _supported(opener: Callable[[Given], Opened], given: Given) -> Opened:
    """zipfile has other errors for a password, an unknown method and a broken name."""
    try:
        return opener(given)
    except (RuntimeError, ValueError) as error:
        raise BadZipFile(str(error)) from error


def _is_archive(member: str) -> bool:
    return bool(ARCHIVE_SUFFIX.search(member)) and not PurePosixPath(member).name.startswith(".")


def _mark(file: IO[bytes]) -> bytes:
    mark = file.read(len(ZIP_MARK))
    file.seek(0)
    return mark


def _read_dictionary(file: IO[bytes]) -> zstd.ZstdDict:
    """From the first frame: its mark, its size, and the dictionary, which may be compressed."""
    size = int.from_bytes(file.read(8)[4:], "little")
    content = file.read(min(size, MAX_DICTIONARY_BYTES))
    if content.startswith(ZSTD_MARK):
        content = zstd.ZstdDecompressor().decompress(content, MAX_DICTIONARY_BYTES)
    if max(size, len(content)) >= MAX_DICTIONARY_BYTES:
        raise zstd.ZstdError(f"its dictionary is over {MAX_DICTIONARY_BYTES >> 20} MB")
    try:
        return zstd.ZstdDict(content)
    except ValueError as error:
        raise zstd.ZstdError("it starts with no valid dictionary") from error
