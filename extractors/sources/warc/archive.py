"""Turns an archive's records into fetches."""

from __future__ import annotations

import re
from collections import defaultdict
from collections.abc import Generator, Iterator, Sequence
from contextlib import suppress
from dataclasses import replace
from datetime import UTC, datetime
from io import BytesIO
from itertools import islice
from pathlib import Path

from extractors.document.links import resolve
from extractors.page import Fetch
from extractors.sources.content import TOO_LARGE, may_be_html
from extractors.sources.cut_short import CutShort
from extractors.sources.responses import WHOLE_PAGE_STATUSES, Response
from extractors.sources.warc.packing import Warc
from extractors.sources.warc.payloads import PayloadError, decode_payload
from extractors.sources.warc.records import MAX_HEADER_BYTES, Record, parse_headers, read_records
from extractors.sources.warc.revisits import find_originals

_STATUS_LINE = re.compile(rb"HTTP/[\d.]+ +(\d{3})")
_WITH_CONTENT = ("response", "resource")
# These say what is at a URL, so an older capture adds nothing. A revisit may have no status.
_SETTLING_STATUSES = {None, *WHOLE_PAGE_STATUSES, 301, 304, 308, 404, 410}


def read_warcs(location: Path, paths: Sequence[Path]) -> Generator[Fetch, None, None]:
    """A fetch per response, resource and revisit record of an http or https URL.

    `location` is the one file in `paths`, or their folder. Of a page that several archives hold,
    the newest capture comes last, whatever their names.
    """
    revisits: dict[str, Record] = {}
    newest: dict[str, tuple[Warc, datetime]] = {}
    cut = None
    try:
        for warc, record in _web_records(location, paths):
            url, date = record.url, record.date()
            if date and (known := newest.get(url)) and known[0] != warc and known[1] > date:
                continue
            response = _response(record)
            if date and response.status in _SETTLING_STATUSES and not response.error:
                newest[url] = warc, date
            if superseded := revisits.pop(url, None):
                yield _response(superseded).as_fetch()
            if record.type == "revisit" and _repeats_a_page(response):
                revisits[url] = record
            else:
                yield response.as_fetch()
    except CutShort as error:
        cut = error
    if revisits:
        yield from _revisited(location, paths, list(revisits.values()))
    if cut:
        raise cut


def _revisited(location: Path, paths: Sequence[Path], revisits: list[Record]) -> Iterator[Fetch]:
    """Revisits hold no body. Two more passes choose and read it, so no page waits in memory."""

    def originals() -> Iterator[Record]:
        with suppress(CutShort):  # the first pass reports it
            yield from (r for _, r in _web_records(location, paths) if r.type in _WITH_CONTENT)

    waiting = defaultdict(list)
    for revisit, place in zip(revisits, find_originals(revisits, originals()), strict=True):
        if place is None:
            error = "a revisit of a page that is not in this archive"
            yield replace(_response(revisit), error=error).as_fetch()
        else:
            waiting[place].append(revisit)
    for place, record in enumerate(islice(originals(), max(waiting, default=-1) + 1)):
        for revisit in waiting.get(place, ()):
            yield replace(_response(record), url=revisit.url, fetched_at=_date(revisit)).as_fetch()


def _repeats_a_page(revisit: Response) -> bool:
    has_content = revisit.status in (None, 304, *WHOLE_PAGE_STATUSES)
    return has_content and may_be_html(revisit.headers.get("content-type"))


def _web_records(location: Path, paths: Sequence[Path]) -> Iterator[tuple[Warc, Record]]:
    for warc, record in read_records(location, paths):
        is_web = record.url.lower().startswith(("http://", "https://"))
        if is_web and record.type in (*_WITH_CONTENT, "revisit"):
            yield warc, record


def _response(record: Record) -> Response:
    url, date, stream = record.url, _date(record), BytesIO(record.block)
    if resolve("", url) is None:
        return Response(url, date, error="not a valid address")
    headers: dict[str, str] | None
    if record.type == "resource":
        status, headers = 200, {"content-type": record.headers.get("content-type", "")}
    elif status_line := _STATUS_LINE.match(record.block):
        stream.readline()
        status, headers = int(status_line[1]), parse_headers(stream)
    else:
        return Response(url, date, error=None if record.type == "revisit" else "not HTTP")
    if headers is None:
        return Response(url, date, status, error=f"headers over {MAX_HEADER_BYTES >> 20} MB")
    response = Response(url, date, status, headers)
    has_page = status in WHOLE_PAGE_STATUSES and may_be_html(headers.get("content-type"))
    if not has_page or record.type == "revisit":
        return response
    if record.is_oversized:
        return replace(response, error=TOO_LARGE)
    payload = stream.read()
    try:
        body = decode_payload(payload, headers)
    except PayloadError as error:
        return replace(response, error=str(error))
    stated = headers.get("content-length", "")
    is_short = stated.isdecimal() and float(stated) > len(payload)
    is_cut = is_short or "warc-truncated" in record.headers
    return replace(response, body=body, error="only its start was archived" if is_cut else None)


def _date(record: Record) -> datetime:
    return record.date() or datetime.now(UTC)
