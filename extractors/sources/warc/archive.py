"""Turns an archive's records into fetches."""

from __future__ import annotations

import re
from collections import defaultdict
from collections.abc import Generator, Iterator
from contextlib import suppress
from dataclasses import replace
from datetime import UTC, datetime
from io import BytesIO
from pathlib import Path

from extractors.document.links import resolve
from extractors.page import Fetch
from extractors.sources.content import TOO_LARGE, may_be_html
from extractors.sources.cut_short import CutShort
from extractors.sources.responses import WHOLE_PAGE_STATUSES, Response
from extractors.sources.warc.payloads import PayloadError, decode_payload
from extractors.sources.warc.records import MAX_HEADER_BYTES, Record, parse_headers, read_records

_STATUS_LINE = re.compile(rb"HTTP/[\d.]+ +(\d{3})")
_WITH_CONTENT = ("response", "resource")


def read_warc(path: Path) -> Generator[Fetch, None, None]:
    """A fetch per response, resource and revisit record of an http or https URL."""
    revisits: dict[str, Record] = {}
    cut = None
    try:
        for record in _web_records(path):
            url = _url(record)
            if superseded := revisits.pop(url, None):
                yield _response(superseded).as_fetch()
            if _type(record) in _WITH_CONTENT:
                yield _response(record).as_fetch()
            elif _repeats_a_page(response := _response(record)):
                revisits[url] = record
            else:
                yield response.as_fetch()
    except CutShort as error:
        cut = error
    if revisits:
        yield from _revisited(path, revisits)
    if cut:
        raise cut


def _revisited(path: Path, revisits: dict[str, Record]) -> Iterator[Fetch]:
    """Revisits hold no body. A second pass finds it, so that no page waits in memory."""
    waiting = defaultdict(list)
    for url, revisit in revisits.items():
        for name in ("warc-refers-to", "warc-payload-digest"):
            waiting[revisit.headers.get(name)].append(url)
        if "warc-payload-digest" not in revisit.headers:
            waiting[revisit.headers.get("warc-refers-to-target-uri", url).strip("<>")].append(url)
    with suppress(CutShort):  # the first pass reports it
        for record in _web_records(path):
            if _type(record) not in _WITH_CONTENT:
                continue
            names = record.headers.get("warc-record-id"), record.headers.get("warc-payload-digest")
            for name in filter(None, (*names, _url(record))):
                for url in waiting.pop(name, ()):
                    if found := revisits.pop(url, None):
                        yield replace(
                            _response(record), url=url, fetched_at=_date(found)
                        ).as_fetch()
    for revisit in revisits.values():
        error = "a revisit of a page that is not in this archive"
        yield replace(_response(revisit), error=error).as_fetch()


def _repeats_a_page(revisit: Response) -> bool:
    has_content = revisit.status in (None, 304, *WHOLE_PAGE_STATUSES)
    return has_content and may_be_html(revisit.headers.get("content-type"))


def _web_records(path: Path) -> Iterator[Record]:
    for record in read_records(path):
        is_web = _url(record).lower().startswith(("http://", "https://"))
        if is_web and _type(record) in (*_WITH_CONTENT, "revisit"):
            yield record


def _response(record: Record) -> Response:
    url, date, stream = _url(record), _date(record), BytesIO(record.block)
    if resolve("", url) is None:
        return Response(url, date, error="not a valid address")
    headers: dict[str, str] | None
    if _type(record) == "resource":
        status, headers = 200, {"content-type": record.headers.get("content-type", "")}
    elif status_line := _STATUS_LINE.match(record.block):
        status, headers = int(status_line[1]), parse_headers(stream, stream.readline())
    else:
        return Response(url, date, error=None if _type(record) == "revisit" else "not HTTP")
    if headers is None:
        return Response(url, date, status, error=f"headers over {MAX_HEADER_BYTES >> 20} MB")
    response = Response(url, date, status, headers)
    has_page = status in WHOLE_PAGE_STATUSES and may_be_html(headers.get("content-type"))
    if not has_page or _type(record) == "revisit":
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


def _type(record: Record) -> str:
    return record.headers.get("warc-type", "").lower()


def _url(record: Record) -> str:
    # wget writes the URL in angle brackets.
    return record.headers.get("warc-target-uri", "").strip("<>")


def _date(record: Record) -> datetime:
    try:
        date = datetime.fromisoformat(record.headers.get("warc-date", ""))
        return date.astimezone(UTC) if date.tzinfo else date.replace(tzinfo=UTC)
    except (ValueError, OverflowError):
        return datetime.now(UTC)
