"""Makes requests within the limits on pace, size and time."""

from __future__ import annotations

import asyncio
import os
import re
import sys
import threading
from collections import defaultdict
from collections.abc import Coroutine
from concurrent.futures import Future
from datetime import UTC, datetime
from importlib.metadata import version
from typing import Any, Self, TypeVar

import aiohttp

from extractors.document.parsing import MAX_PAGE_BYTES
from extractors.sources import options
from extractors.sources.addresses import site_of
from extractors.sources.content import TOO_LARGE, may_be_html
from extractors.sources.responses import WHOLE_PAGE_STATUSES, Response

ROBOT_NAME = "Winnow"
_HEADERS = {
    "User-Agent": f"{ROBOT_NAME}/{version('winnow-harvest')} (automated web harvester)",
    "Accept": "text/html,application/xhtml+xml,*/*;q=0.8",
}
# Reading an unwanted body this small costs less than the new connection that leaving it would.
_DISCARD_BYTES = 256 * 1024

T = TypeVar("T")


class Client:
    """Requests run on a thread of their own, so a slow caller does not make them time out."""

    def __enter__(self) -> Self:
        self._loop = asyncio.new_event_loop()
        self._thread = threading.Thread(
            target=self._loop.run_forever, name="winnow-crawl", daemon=True
        )
        self._thread.start()
        self._turns: dict[str, asyncio.Lock] = defaultdict(asyncio.Lock)
        self._last_start: dict[str, float] = {}
        self._session = self._submit(self._open()).result()
        return self

    def __exit__(self, *_: object) -> None:
        # At interpreter exit the thread has already stopped, and would never answer.
        if not sys.is_finalizing():
            self._submit(self._close()).result()
            self._loop.call_soon_threadsafe(self._loop.stop)
            self._thread.join()
            self._loop.close()

    def get(self, url: str, delay: float, *, any_type: bool = False) -> Future[Response]:
        """One request, at least `delay` seconds after the site's last. It follows no redirect.

        A failure is a response with an error. Only HTML is downloaded, unless `any_type` is set.
        """
        return self._submit(self._get(url, delay, any_type))

    def _submit(self, work: Coroutine[Any, Any, T]) -> Future[T]:
        return asyncio.run_coroutine_threadsafe(work, self._loop)

    async def _open(self) -> aiohttp.ClientSession:
        timeout = aiohttp.ClientTimeout(total=options.REQUEST_SECONDS)
        # Sites' security policies often outgrow aiohttp's 8 kB for one header.
        return aiohttp.ClientSession(headers=_HEADERS, timeout=timeout, max_field_size=64 * 1024)

    async def _close(self) -> None:
        requests = asyncio.all_tasks() - {asyncio.current_task()}
        for request in requests:
            request.cancel()
        await asyncio.gather(*requests, return_exceptions=True)
        await self._session.close()

    async def _wait_for_turn(self, site: str, delay: float) -> None:
        async with self._turns[site]:
            if delay and site in self._last_start:
                await asyncio.sleep(self._last_start[site] + delay - self._loop.time())
            self._last_start[site] = self._loop.time()

    async def _get(self, url: str, delay: float, any_type: bool) -> Response:
        await self._wait_for_turn(site_of(url), delay)
        started, status, headers, body, error = datetime.now(UTC), None, {}, None, None
        try:
            async with self._session.get(url, allow_redirects=False) as answer:
                status = answer.status
                headers = {name.lower(): _text(value) for name, value in answer.headers.items()}
                is_wanted = any_type or may_be_html(headers.get("content-type"))
                if status in WHOLE_PAGE_STATUSES and is_wanted:
                    body = await _read_body(answer)
                    error = TOO_LARGE if body is None else None
                elif 0 < (answer.content_length or 0) <= _DISCARD_BYTES:
                    async for _ in answer.content.iter_any():
                        pass
        except (aiohttp.ClientError, OSError, ValueError) as failure:
            error = _cause(failure)
        return Response(url, started, status, headers, body, error)


async def _read_body(answer: aiohttp.ClientResponse) -> bytes | None:
    """None if it is too large. Expanded bytes are counted, which stops a compression bomb."""
    if (answer.content_length or 0) > MAX_PAGE_BYTES:
        return None
    body = bytearray()
    async for chunk in answer.content.iter_any():
        body += chunk
        if len(body) > MAX_PAGE_BYTES:
            return None
    return bytes(body)


def _text(header: str) -> str:
    """aiohttp keeps bytes that are not UTF-8 as surrogates, which cannot be stored."""
    return re.sub("[\udc80-\udcff]", lambda byte: f"%{ord(byte[0]) & 0xFF:02X}", header)


def _cause(failure: Exception) -> str:
    match failure:
        case TimeoutError():
            return f"no whole answer within {options.REQUEST_SECONDS:g} s"
        case aiohttp.ClientConnectorDNSError():
            return "cannot connect: the host name was not found"
        case aiohttp.ClientConnectorCertificateError():
            return "cannot connect: the site's certificate is not valid"
        case aiohttp.ClientSSLError():
            return "cannot connect: the TLS handshake failed"
        case aiohttp.ClientConnectorError(errno=int(number)):
            return f"cannot connect: {os.strerror(number).lower()}"
        case aiohttp.ClientPayloadError():
            return "the body was cut off or damaged"
        case aiohttp.ClientResponseError():
            return "the answer is not valid HTTP"
        case ValueError():
            return "not a valid address"
    return " ".join(str(failure).split()) or type(failure).__name__
