"""Splits an archive into records, and notices where it is cut off or damaged.

warcio is not used, because it refuses a file gzipped as a whole, ends in silence at a cut, and
respells URLs.
"""

from __future__ import annotations

import os
from collections import deque
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from datetime import UTC, datetime
from io import BufferedIOBase
from pathlib import Path

from extractors.document.parsing import MAX_PAGE_BYTES
from extractors.document.text_files import unreadable
from extractors.errors import InputError
from extractors.sources.cut_short import CutShort
from extractors.sources.warc.packing import DAMAGE, Warc

MAX_LINE_BYTES = 64 * 1024
MAX_HEADER_BYTES = 1024 * 1024
# A page of the largest size, with room for its HTTP headers and chunk lengths.
MAX_BLOCK_BYTES = MAX_PAGE_BYTES + MAX_HEADER_BYTES

_RECORD_STARTS = (b"WARC/1.", b"WARC/0.")


@dataclass(frozen=True, slots=True)
class Record:
    """Header names are in lower case. Of an oversized block, only the start is kept."""

    headers: dict[str, str]
    block: bytes
    is_oversized: bool

    @property
    def type(self) -> str:
        return self.headers.get("warc-type", "").lower()

    @property
    def url(self) -> str:
        return self.uri("warc-target-uri")

    def uri(self, header: str) -> str:
        # Ids are in angle brackets, and wget writes URLs in them too.
        return self.headers.get(header, "").strip("<>")

    def date(self, header: str = "warc-date") -> datetime | None:
        try:
            date = datetime.fromisoformat(self.headers.get(header, ""))
            return date.astimezone(UTC) if date.tzinfo else date.replace(tzinfo=UTC)
        except (ValueError, OverflowError):
            return None


def parse_headers(stream: BufferedIOBase) -> dict[str, str] | None:
    """Reads WARC or HTTP headers, up to the blank line. None if they are past the limit."""
    headers: dict[str, str] = {}
    name, room = None, MAX_HEADER_BYTES
    while (line := stream.readline(room)) and not line.isspace():
        if not (room := room - len(line)):
            return None
        try:
            text = line.decode().rstrip()
        except UnicodeDecodeError:
            text = line.decode("latin-1").rstrip()
        if name and text.startswith((" ", "\t")):
            headers[name] += text
            continue
        written, colon, value = text.partition(":")
        if name := colon and written.rstrip().lower():
            headers[name] = value.lstrip()
    return headers


def read_records(location: Path, paths: Sequence[Path]) -> Iterator[tuple[Warc, Record]]:
    """Every whole record of the files at `location`, then `CutShort` if there was anything else."""
    waiting, faults = deque(map(Warc, paths)), []
    while waiting:
        warc = waiting.popleft()
        try:
            yield from _records_or_contents(warc, waiting)
        except (CutShort, InputError) as error:
            if warc.location == location:
                raise
            cause = str(error).removeprefix(f"{warc.location}: ")
            name = os.fsencode(warc.location.relative_to(location))
            faults.append(f"{name.decode(errors='backslashreplace')}: {cause}")
    if faults:
        more = f"; {len(faults) - 1:,} more of the archives could not be read whole"
        raise CutShort(faults[0] + more * (len(faults) > 1))


def _records_or_contents(warc: Warc, waiting: deque[Warc]) -> Iterator[tuple[Warc, Record]]:
    """A zip has no records: its archives go to the front of `waiting`."""
    count = 0
    try:
        if (contents := warc.contents()) != [warc]:
            waiting.extendleft(reversed(contents))
            return
        with warc.open() as stream:
            for record in _split(stream, warc.location):
                count += 1
                yield warc, record
    except EOFError as error:
        raise CutShort(f"the archive is cut off in record {count + 1:,}") from error
    except DAMAGE as error:
        raise CutShort(f"the archive is damaged after record {count:,} ({error})") from error
    except OSError as error:
        raise unreadable(warc.location, error) from error


def _split(stream: BufferedIOBase, path: Path) -> Iterator[Record]:
    count, damaged_after = 0, None
    while line := stream.readline(MAX_LINE_BYTES):
        if line.isspace():
            continue
        starts_record = line.startswith(_RECORD_STARTS)
        if not line.endswith(b"\n") and (starts_record or b"WARC/1.".startswith(line)):
            raise EOFError
        if starts_record and (record := _record(stream)):
            count += 1
            yield record
        elif not count and damaged_after is None and not starts_record:
            raise InputError(f"{path}: not a WARC archive")
        elif damaged_after is None:
            # Carry on: the next line that starts a record ends the damage.
            damaged_after = count
    if damaged_after is not None:
        raise CutShort(f"the archive is damaged after record {damaged_after:,}; that part is lost")
    if not count:
        raise InputError(f"{path}: the archive is empty")


def _record(stream: BufferedIOBase) -> Record | None:
    headers = parse_headers(stream) or {}
    stated = headers.get("content-length", "")
    if not stated.isdecimal() or len(stated) > 18:
        if not stream.read(1):
            raise EOFError
        return None
    length = int(stated)
    block = stream.read(min(length, MAX_BLOCK_BYTES))
    left = length - len(block)
    while left:
        if not (skipped := stream.read(min(left, MAX_BLOCK_BYTES))):
            raise EOFError
        left -= len(skipped)
    return Record(headers, block, length > MAX_BLOCK_BYTES)
