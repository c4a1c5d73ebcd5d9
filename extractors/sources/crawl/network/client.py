"""Makes requests within the limits on pace, size and time."""

from __future__ import annotations

import asyncio
import re
import sys
import threading
from collections.abc import Coroutine, Mapping
from concurrent.futures import Future
from contextlib import AbstractContextManager, nullcontext
from dataclasses import dataclass, field
from datetime import UTC, datetime
from time import monotonic
from typing import Any, Self, TypeVar

import aiohttp

from extractors.document.parsing import MAX_PAGE_BYTES
from extractors.sources import options as limits
from extractors.sources.addresses import site_of
from extractors.sources.content import TOO_LARGE, may_be_html
from extractors.sources.crawl.network.cookies import Cookies, cookie_header
from extractors.sources.crawl.network.failures import explain
from extractors.sources.crawl.network.guard import AddressGuard
from extractors.sources.crawl.network.identity import (
    ROBOT_NAME,
    USER_AGENT,
    Proxies,
    private_headers,
    request_key,
)
from extractors.sources.crawl.network.pacing import Pace, retry_after
from extractors.sources.crawl.network.wire import wire_url
from extractors.sources.options import CrawlOptions
from extractors.sources.responses import WHOLE_PAGE_STATUSES, Response

__all__ = ["ROBOT_NAME", "Client", "Query"]

_HEADERS = {"user-agent": USER_AGENT, "accept": "text/html,application/xhtml+xml,*/*;q=0.8"}
_WALL_STATUSES = frozenset({401, 403, 429, 503})
_WALL_BYTES = 64 * 1024
# 501 and 505 say what the server can never do.
_TRANSIENT_STATUSES = frozenset({408, 425, 429, *range(500, 600)}) - {501, 505}
# An unwanted body up to this size is read anyway, so that the connection can be reused.
_DISCARD_BYTES = 256 * 1024
# Sites' security policies and cookies often outgrow aiohttp's 8 kB for a header, and 128 of them.
_MAX_HEADER_BYTES = 64 * 1024
_MAX_HEADERS = 1000

T = TypeVar("T")


@dataclass(frozen=True, slots=True)
class Query:
    """One request to make. Header names are in lower case.

    One that `is_off_site` carries no secret and no cookie, and may reach only a public address
    unless it `may_be_private`. `conditions` are sent only if the request has the `stored_key`.
    With `any_status`, the body of an error is read whole too.
    """

    url: str
    headers: Mapping[str, str] = field(default_factory=dict, repr=False)
    any_type: bool = False
    max_bytes: int = MAX_PAGE_BYTES
    method: str = "GET"
    body: bytes | None = field(default=None, repr=False)
    is_off_site: bool = False
    may_be_private: bool = False
    any_status: bool = False
    conditions: Mapping[str, str] = field(default_factory=dict)
    stored_key: str | None = None


class Client:
    """Requests run on a thread of their own, so a slow caller does not make them time out."""

    def __init__(self, options: CrawlOptions) -> None:
        self._delay = options.delay
        self._on_request = options.on_request
        self._private_headers = private_headers(options)
        self._proxies = Proxies(options.proxy)
        self._site_guard = AddressGuard(only_public=False)
        self._off_site_guard = AddressGuard(only_public=True)
        self._paces: dict[str, Pace] = {}
        self._first_schemes: dict[str, str] = {}
        self._sessions: dict[tuple[AddressGuard, bool], aiohttp.ClientSession] = {}

    def __enter__(self) -> Self:
        self._loop = asyncio.new_event_loop()
        self.cookies = self.new_cookies()
        self._thread = threading.Thread(
            target=self._loop.run_forever, name="winnow-crawl", daemon=True
        )
        self._thread.start()
        return self

    def __exit__(self, *_: object) -> None:
        # At interpreter exit the thread has already stopped, and would never answer.
        if not sys.is_finalizing():
            self.submit(self._close()).result()
            self._loop.call_soon_threadsafe(self._loop.stop)
            self._thread.join()
            self._loop.close()

    def get(
        self,
        url: str,
        min_delay: float,
        *,
        any_type: bool = False,
        validators: tuple[str | None, str | None] = (None, None),
        stored_key: str | None = "",
        max_bytes: int = MAX_PAGE_BYTES,
    ) -> Future[Response]:
        """One attempt at a URL of a crawled site, in its turn. It follows no redirect.

        A failure is a response with an error. Only HTML is downloaded, unless `any_type` is set.
        `validators` are an earlier answer's ETag and Last-Modified, and `stored_key` is its
        `request_key`: they hold only for a request with the same headers and cookies.
        """
        names = ("if-none-match", "if-modified-since")
        conditions = {name: value for name, value in zip(names, validators, strict=True) if value}
        query = Query(url, {}, any_type, max_bytes, conditions=conditions, stored_key=stored_key)
        return self.submit(self.send(query, min_delay))

    def submit(self, work: Coroutine[Any, Any, T]) -> Future[T]:
        """Runs the work on the client's thread, which is the only place to await `send`."""
        return asyncio.run_coroutine_threadsafe(work, self._loop)

    async def send(
        self,
        query: Query,
        min_delay: float | None = None,
        waiting: AbstractContextManager[None] | None = None,
    ) -> Response:
        """It awaits its turn within `waiting`. With no `min_delay`, the site's last one applies."""
        pace = self.pace_of(query.url, is_off_site=query.is_off_site)
        if min_delay is not None:
            pace.crawl_delay = min_delay
        with waiting or nullcontext():
            has_turn = await pace.take_turn()
        if not has_turn:
            error = "not requested: the site asked for a long pause"
            wait = pace.pause_left
            return Response(
                query.url, datetime.now(UTC), error=error, retry_after=wait, is_transient=True
            )
        self._tell_pause(query, pace.usual_interval)
        started = monotonic()
        response = await self._exchange(query)
        pace.adjust_to(response, started)
        asked = response.retry_after or 0
        is_bearable = asked <= limits.MAX_RETRY_AFTER_SECONDS  # else the crawl ends, and says why
        self._tell_pause(query, max(pace.usual_interval, asked if is_bearable else 0))
        return response

    def pace_of(self, url: str, *, is_off_site: bool = False) -> Pace:
        # Another host gives a page a script or two, so it is slowed only once it fails.
        key = f"off-site {site_of(url)}" if is_off_site else site_of(url)
        if key not in self._paces:
            self._paces[key] = Pace(0 if is_off_site else self._delay)
        return self._paces[key]

    def new_cookies(self) -> Cookies:
        return Cookies(self._loop)

    def is_public_site(self, url: str) -> bool:
        """False also for a site that has not been requested yet."""
        return self._site_guard.is_public_site(url)

    def _tell_pause(self, query: Query, seconds: float) -> None:
        if self._on_request and not query.is_off_site:
            self._on_request(site_of(query.url), seconds)

    async def _exchange(self, query: Query) -> Response:
        started, status, headers, body, error = datetime.now(UTC), None, {}, None, None
        is_transient, key = False, None
        jar, cookies = self.new_cookies() if query.is_off_site else self.cookies, {}
        try:
            url = wire_url(query.url)
            proxy = self._proxies.for_url(url)
            await self._guard(query).check(url, is_proxied=proxy is not None)
            private, cookies = self._private_headers_for(query, url.scheme), jar.for_url(query.url)
            key = request_key(private, cookies)
            sent = {**_HEADERS, **query.headers, **private}
            if cookies:
                sent["cookie"] = cookie_header(private.get("cookie", ""), cookies)
            if key == query.stored_key:
                sent |= query.conditions
            async with self._session(query, is_proxied=proxy is not None).request(
                query.method,
                url,
                headers=sent,
                data=query.body,
                proxy=proxy,
                allow_redirects=False,
            ) as answer:
                status = answer.status
                headers = {name.lower(): _text(value) for name, value in answer.headers.items()}
                jar.store(query.url, answer.headers.getall("set-cookie", ()))
                if status != 304 and not _can_be_reused(answer, cookies, jar.for_url(query.url)):
                    key = None
                body, error = await _read(answer, query)
        except (aiohttp.ClientError, OSError, ValueError) as failure:
            error, is_transient = explain(failure)
        wait = retry_after(headers) if (status or 0) >= 400 else None
        is_transient = is_transient or status in _TRANSIENT_STATUSES
        return Response(
            query.url, started, status, headers, body, error, wait, is_transient, cookies, key
        )

    def _guard(self, query: Query) -> AddressGuard:
        must_be_public = query.is_off_site and not query.may_be_private
        return self._off_site_guard if must_be_public else self._site_guard

    def _private_headers_for(self, query: Query, scheme: str) -> dict[str, str]:
        if query.is_off_site:
            return {}
        # If the site was given as https, its secrets are never sent over plain http.
        first_scheme = self._first_schemes.setdefault(site_of(query.url), scheme)
        return self._private_headers if scheme in (first_scheme, "https") else {}

    def _session(self, query: Query, *, is_proxied: bool) -> aiohttp.ClientSession:
        """One session per guard, so no request reuses a connection that another guard allowed."""
        kind = (self._guard(query), is_proxied)
        if kind not in self._sessions:
            self._sessions[kind] = aiohttp.ClientSession(
                # Through a proxy only the proxy's name is resolved, and the user chose that.
                connector=aiohttp.TCPConnector(resolver=None if is_proxied else self._guard(query)),
                cookie_jar=aiohttp.DummyCookieJar(),
                timeout=aiohttp.ClientTimeout(total=limits.REQUEST_SECONDS),
                max_field_size=_MAX_HEADER_BYTES,
                max_headers=_MAX_HEADERS,
            )
        return self._sessions[kind]

    async def _close(self) -> None:
        requests = asyncio.all_tasks() - {asyncio.current_task()}
        for request in requests:
            request.cancel()
        await asyncio.gather(*requests, return_exceptions=True)
        for session in self._sessions.values():
            await session.close()


def _can_be_reused(
    answer: aiohttp.ClientResponse, sent: Mapping[str, str], held: Mapping[str, str]
) -> bool:
    """Not with `Vary: *`, nor if it set a cookie, which a 304 in its place might not set."""
    varies_by = ",".join(answer.headers.getall("vary", ())).replace(" ", "").split(",")
    return "*" not in varies_by and ("set-cookie" not in answer.headers or sent == held)


async def _read(answer: aiohttp.ClientResponse, query: Query) -> tuple[bytes | None, str | None]:
    """The body, if it is wanted, or the error that it is too large."""
    may_be_page = may_be_html(answer.headers.get("content-type"))
    is_whole = answer.status in WHOLE_PAGE_STATUSES
    if (is_whole or query.any_status) and (query.any_type or may_be_page):
        if (answer.content_length or 0) <= query.max_bytes:
            body = await _read_until_over(answer, query.max_bytes)
            if len(body) <= query.max_bytes:
                return body, None
        if query.max_bytes == MAX_PAGE_BYTES:
            return None, TOO_LARGE
        return None, f"larger than the size limit of {query.max_bytes / 2**20:.3g} MB"
    if answer.status in _WALL_STATUSES and may_be_page:
        return (await _read_until_over(answer, _WALL_BYTES))[:_WALL_BYTES], None
    if 0 < (answer.content_length or 0) <= _DISCARD_BYTES:
        await _read_until_over(answer, _DISCARD_BYTES)
    return None, None


async def _read_until_over(answer: aiohttp.ClientResponse, limit: int) -> bytes:
    """Stops once past the limit. Expanded bytes are counted, which stops a compression bomb."""
    chunks, size = [], 0
    async for chunk in answer.content.iter_any():
        chunks.append(chunk)
        size += len(chunk)
        if size > limit:
            break
    return b"".join(chunks)


def _text(header: str) -> str:
    """aiohttp keeps bytes that are not UTF-8 as surrogates, which cannot be stored."""
    if header.isascii():
        return header
    return re.sub("[\udc80-\udcff]", lambda byte: f"%{ord(byte[0]) & 0xFF:02X}", header)
