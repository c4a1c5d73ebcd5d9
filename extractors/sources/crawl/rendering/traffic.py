"""Answers the browser's requests through the client, under the rules of the crawl."""

from __future__ import annotations

import asyncio
from collections.abc import Awaitable, Callable, Iterator, Mapping
from contextlib import contextmanager, suppress
from dataclasses import replace
from datetime import UTC, datetime
from html import escape

from playwright.async_api import Request, Route

from extractors.document import decode
from extractors.page import Page
from extractors.sources import options
from extractors.sources.addresses import site_of, web_url
from extractors.sources.crawl.network.client import Client, Query
from extractors.sources.crawl.rendering.clock import Clock
from extractors.sources.crawl.rendering.content import is_shell
from extractors.sources.crawl.rendering.failures import RenderFailed
from extractors.sources.crawl.rendering.redirects import ScriptRedirects
from extractors.sources.responses import Response

HTML_IN_UTF8 = "text/html; charset=utf-8"

_LOADED_KINDS = frozenset({"script", "xhr", "fetch"})
# Many shops read their data with POST, as GraphQL does.
_METHODS = frozenset({"GET", "HEAD", "POST"})
_CLIENTS_OWN_HEADERS = (
    *("host", "user-agent", "cookie", "connection", "content-length", "accept-encoding"),
    *("transfer-encoding", "upgrade", "sec-", "proxy-", "if-"),
)
_TRANSPORT_HEADERS = frozenset({"content-encoding", "content-length", "transfer-encoding", "link"})
_CACHE_BYTES = 64 * 1024 * 1024


class ScriptCache:
    """The scripts most recently used, up to a total size."""

    def __init__(self) -> None:
        self._scripts: dict[tuple[str, str], Response] = {}
        self._size = 0
        self.coming: dict[tuple[str, str], asyncio.Event] = {}

    @contextmanager
    def fetching(self, key: tuple[str, str]) -> Iterator[None]:
        """Meanwhile the script is `coming`, so other pages can wait for it."""
        ended = self.coming[key] = asyncio.Event()
        try:
            yield
        finally:
            self.coming.pop(key, None)
            ended.set()

    def get(self, key: tuple[str, str]) -> Response | None:
        if script := self._scripts.pop(key, None):
            self._scripts[key] = script
        return script

    def add(self, key: tuple[str, str], script: Response) -> None:
        if key not in self._scripts:
            self._scripts[key] = script
            self._size += _weight(script)
        while self._size > _CACHE_BYTES:
            self._size -= _weight(self._scripts.pop(next(iter(self._scripts))))


def _weight(script: Response) -> int:
    """Headers count too, so that endless empty scripts cannot fill memory."""
    return len(script.body or b"") + 4096


class Traffic:
    """One page's requests. Waiting for the site's pace does not count against the `clock`."""

    def __init__(
        self,
        client: Client,
        page: Page,
        may_request: Callable[[str], Awaitable[bool]],
        scripts: ScriptCache,
        redirects: ScriptRedirects,
        clock: Clock,
    ) -> None:
        self.requests = 0
        self.leads_to: str | None = None
        self.step_loss: str | None = None
        self._client = client
        self._page = page
        self._site = site_of(page.url)
        self._may_request = may_request
        self._scripts = scripts
        self._redirects = redirects
        self._clock = clock
        self._open: set[asyncio.Task[Response | None]] = set()
        self._is_page_served = self._is_stopped = False
        self._loss: str | None = None
        self._cookies_sent: list[Mapping[str, str]] = []

    @property
    def cookies(self) -> dict[str, str]:
        """Those that its data was asked for with. One that changed meanwhile has all its values."""
        sent = self._cookies_sent
        names = dict.fromkeys(name for cookies in sent for name in cookies)
        return {n: "; ".join(dict.fromkeys(c.get(n, "") for c in sent)) for n in names}

    async def answer(self, route: Route) -> None:
        request = route.request
        if request.is_navigation_request():
            await self._navigate(route)
        elif (response := await self._load(request)) and response.status and not response.error:
            await self._deliver(route, response)
        else:
            await route.abort()

    async def idle(self) -> None:
        """Waits for the open requests, though not for those that their answers lead to."""
        if self._open:
            await asyncio.wait(self._open)

    def start_step(self) -> None:
        """Gives one more action its own time. `step_loss` then says if its data failed."""
        self.step_loss = None
        self._clock.restart()

    def stop(self) -> None:
        self._is_stopped = True
        for task in self._open:
            task.cancel()

    def checked(self, rendered: Page) -> Page:
        """An empty page either sent the browser elsewhere, or may have lacked what it needs."""
        if not (self.leads_to or self._loss) or not is_shell(rendered):
            return rendered
        if self.leads_to is None:
            raise RenderFailed(self._loss)
        refresh = f'<meta http-equiv="refresh" content="0; url={escape(self.leads_to)}">'
        return replace(rendered, body=refresh.encode())

    async def _deliver(self, route: Route, response: Response) -> None:
        headers = {k: v for k, v in response.headers.items() if k not in _TRANSPORT_HEADERS}
        request = route.request
        may_be_module = request.resource_type == "script" and "origin" in request.headers
        if may_be_module and response.url != request.url:
            await self._redirects.send_on(route, response, headers)
        else:
            await route.fulfill(status=response.status, headers=headers, body=response.body)

    async def _navigate(self, route: Route) -> None:
        """The page is served as it was fetched. Any other navigation is cancelled by a 204."""
        if self._is_page_served:
            if route.request.frame.parent_frame is None:
                self.leads_to = web_url(route.request.url)
            await route.fulfill(status=204)
        else:
            self._is_page_served = True
            text = decode(self._page.body, self._page.content_type).text
            await route.fulfill(content_type=HTML_IN_UTF8, body=text.encode("utf-8", "replace"))

    async def _load(self, request: Request) -> Response | None:
        is_wanted = request.resource_type in _LOADED_KINDS and request.method in _METHODS
        if request.resource_type == "stylesheet":
            # Loaders wait for a stylesheet and give up if it fails, but its rules add no content.
            return _empty_stylesheet(request.url)
        if self._is_stopped or not is_wanted or self.requests >= options.MAX_RENDER_REQUESTS:
            return None
        self.requests += 1
        task = asyncio.create_task(self._cached_or_fetched(request))
        self._open.add(task)
        task.add_done_callback(self._open.discard)
        await asyncio.wait([task])
        return None if task.cancelled() else task.result()

    async def _cached_or_fetched(self, request: Request) -> Response | None:
        if request.resource_type != "script":
            return await self._fetched(request)
        key = (self._site, request.url)
        if coming := self._scripts.coming.get(key):
            with self._clock.stopped():
                await coming.wait()
        if script := self._scripts.get(key):
            return script
        with self._scripts.fetching(key):
            script = await self._fetched(request)
            if script and not (script.error or script.is_transient):
                self._scripts.add(key, script)
        return script

    async def _fetched(self, request: Request) -> Response | None:
        headers = {
            name: value
            for name, value in request.headers.items()
            if not name.startswith(_CLIENTS_OWN_HEADERS)
        }
        method, body = request.method, request.post_data_buffer
        query = Query(
            request.url, headers, any_type=True, any_status=True, method=method, body=body
        )
        return await self._follow(query)

    async def _follow(self, query: Query) -> Response | None:
        """Follows redirects here, since the browser would follow them past the interception."""
        for _ in range(options.MAX_REDIRECTS + 1):
            response = await self._send(query)
            if response is None or (target := response.redirects_to) is None:
                return response
            if site_of(target) != site_of(query.url):
                query = replace(query, headers={})
            if response.status not in (307, 308):
                query = replace(query, method="GET", body=None)
            query = replace(query, url=target)
        return None

    async def _send(self, query: Query) -> Response | None:
        if web_url(query.url) is None:
            return None
        if site_of(query.url) != self._site:
            return await self._send_off_site(query)
        if not await self._may_request(query.url):
            self._loss = "robots.txt forbids a script or data that the page needs"
            self.step_loss = self._loss
            return None
        for _ in range(options.ATTEMPTS if query.method == "GET" else 1):
            response = await self._client.send(query, waiting=self._clock.stopped())
            self._cookies_sent.append(response.cookies)
            if not response.is_transient:
                return response
        self._loss = f"a script or its data failed ({response.error or f'HTTP {response.status}'})"
        self.step_loss = self._loss
        return response

    async def _send_off_site(self, query: Query) -> Response | None:
        if not self._client.is_public_site(self._page.url):
            self._loss = self._loss or "a private site's page may not load from other hosts"
            return None
        # A tracker that never answers must not use up the page's time.
        with suppress(TimeoutError):
            async with asyncio.timeout(options.RENDER_SECONDS / 2):
                response = await self._client.send(replace(query, is_off_site=True))
                if not response.error:
                    return response
        self._loss = self._loss or "a script or data on another host could not be loaded"
        return None


def _empty_stylesheet(url: str) -> Response:
    return Response(url, datetime.now(UTC), 200, {"content-type": "text/css"}, b"")
