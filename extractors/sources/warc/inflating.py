"""Reads gzip with ISA-L, which is three times as fast as zlib."""

from __future__ import annotations

import gzip
from io import DEFAULT_BUFFER_SIZE, BufferedReader, RawIOBase
from typing import IO, Any

from isal import igzip, isal_zlib

_BUFFER_BYTES = 256 * 1024
# The stubs declare its error as an instance.
_FAULTS: Any = (EOFError, igzip.BadGzipFile, isal_zlib.error)


def open_gzip(file: IO[bytes]) -> BufferedReader:
    """Reading gives all that stands before a fault, and then raises as `gzip` does."""
    return BufferedReader(_Inflater(file), _BUFFER_BYTES)


class _Inflater(RawIOBase):
    """At a fault ISA-L drops what it has inflated last, so zlib takes over from there."""

    def __init__(self, file: IO[bytes]) -> None:
        self._file, self._given = file, 0
        self._quick = igzip.IGzipFile(fileobj=file)  # type: ignore[no-untyped-call]
        self._careful: gzip.GzipFile | None = None

    def readable(self) -> bool:
        return True

    def readinto(self, buffer: Any) -> int:
        if self._careful is None:
            try:
                size: int = self._quick.readinto(buffer)
                self._given += size
                return size
            except _FAULTS:
                self._file.seek(0)
                self._careful = gzip.GzipFile(fileobj=self._file)
                self._careful.seek(self._given)
        return self._careful.readinto1(memoryview(buffer)[:DEFAULT_BUFFER_SIZE])
