"""Runs pages in the tabs of one Chromium, several at once."""

from __future__ import annotations

import asyncio
from collections.abc import AsyncIterator, Callable
from contextlib import asynccontextmanager
from dataclasses import replace
from functools import partial

from playwright.async_api import Page as Window

from extractors.document.boxes import BOX_ATTRIBUTE
from extractors.document.decoding import decode, encode_query
from extractors.document.parsing import MAX_PAGE_BYTES
from extractors.page import Page
from extractors.sources import options
from extractors.sources.content import TOO_LARGE
from extractors.sources.crawl.network.client import Client
from extractors.sources.crawl.rendering.chromium import Chromium, succeeds
from extractors.sources.crawl.rendering.clock import Clock
from extractors.sources.crawl.rendering.content import is_shell
from extractors.sources.crawl.rendering.failures import Disturbed, NoBrowser, RenderFailed
from extractors.sources.crawl.rendering.loading import ListLoader, Rendered
from extractors.sources.crawl.rendering.tabs import Tab
from extractors.sources.crawl.rendering.traffic import HTML_IN_UTF8, ScriptCache, Traffic
from extractors.workers.processes import core_count

# A page spends most of its time waiting to be still.
_TABS_PER_CORE = 3
_PARSING_SECONDS = 0.05
_QUIET_SECONDS = 0.3
# A page with a clock, a carousel or polling never stops changing.
_MAX_LOOKS = 10
# Unlike `Page.content`, this works while a navigation is being turned down.
_MARKUP = "'<!DOCTYPE html>' + document.documentElement.outerHTML"
# All are measured before any is stamped, as each change would have the page laid out again.
_STAMP_BOXES = """name => [...document.querySelectorAll('body, body :not(script, style, noscript)')]
    .filter(element => [...element.childNodes].some(n => n.nodeType == 3 && n.data.trim()))
    .map(element => [element, element.getBoundingClientRect()])
    .forEach(([element, box]) => element.setAttribute(
        name, [box.left + scrollX, box.width, box.height].map(Math.round).join(' ')))"""
_HREFS = "[...document.links].map(link => link.getAttribute('href'))"
_REPLACE_HREFS = """pairs => { const hrefs = new Map(pairs); for (const link of document.links) {
    const href = hrefs.get(link.getAttribute('href'));
    if (href) link.setAttribute('href', href);
}}"""


class Browser:
    """Its coroutines run on the client's thread."""

    def __init__(self, client: Client, executable: str) -> None:
        self._client = client
        self._executable = executable
        self._scripts = ScriptCache()
        self._idle_tabs: list[Tab] = []
        self._line, self._starting, self._asking = asyncio.Lock(), asyncio.Lock(), asyncio.Lock()
        self._page_ended = asyncio.Event()
        self._running: set[asyncio.Task[object] | None] = set()
        self._in_company: set[asyncio.Task[object] | None] = set()
        self._is_closed = False

    async def start(self) -> None:
        self._chromium = await Chromium.start(self._executable)

    async def close(self) -> None:
        self._is_closed = True
        async with self._starting:
            for task in filter(None, self._running):
                task.cancel()
        await self._chromium.close()

    async def render(
        self, page: Page, may_request: Callable[[str], bool], deadline: float
    ) -> Rendered:
        """A list loads no more records after the `deadline`."""
        async with self._turn(page.url) as has_had_company:
            chromium = await self._working_chromium()
            try:
                async with self._tab(chromium, page.url) as tab:
                    traffic, rendered = await self._show(tab, page, may_request, deadline)
            except TimeoutError:
                failure = RenderFailed if chromium.works and not has_had_company() else Disturbed
                raise failure(f"not finished within {options.RENDER_SECONDS:g} s") from None
            except Exception:  # not only Playwright's own, if its driver has died
                raise Disturbed("the browser failed on this page") from None
        if len(rendered.page.body) > MAX_PAGE_BYTES:
            raise RenderFailed(TOO_LARGE)
        return replace(rendered, page=traffic.checked(rendered.page), cookies=traffic.cookies)

    async def _show(
        self, tab: Tab, page: Page, may_request: Callable[[str], bool], deadline: float
    ) -> tuple[Traffic, Rendered]:
        window, allows = tab.window, partial(self._allows, may_request)
        async with asyncio.timeout(None) as limit:
            traffic = tab.traffic = Traffic(
                self._client, page, allows, self._scripts, tab.redirects, Clock(limit)
            )
            try:
                await window.goto(page.url, wait_until="commit", timeout=0)
                settled = partial(_settled, window, traffic, page.url)
                loader = ListLoader(window, traffic, settled, deadline)
                rendered = await loader.load(await settled())
                await _encode_queries(window, page)
                await window.evaluate(_STAMP_BOXES, BOX_ATTRIBUTE)
                return traffic, replace(rendered, page=await _snapshot(window, page.url))
            finally:
                traffic.stop()
                tab.traffic = None

    async def _allows(self, may_request: Callable[[str], bool], url: str) -> bool:
        # It may block while another origin's robots.txt is fetched, which needs a free thread.
        async with self._asking:
            return await asyncio.to_thread(may_request, url)

    @asynccontextmanager
    async def _turn(self, url: str) -> AsyncIterator[Callable[[], bool]]:
        """Gives a function that tells whether another page has run beside this one."""
        async with self._line:
            while len(self._running) >= self._pages_at_once(url):
                self._page_ended.clear()
                await self._page_ended.wait()
        self._running.add(task := asyncio.current_task())
        if len(self._running) > 1:
            self._in_company |= self._running
        try:
            yield lambda: task in self._in_company
        finally:
            self._running.remove(task)
            self._in_company.discard(task)
            self._page_ended.set()

    def _pages_at_once(self, url: str) -> int:
        """No more than the site allows requests a second, or scripts would give up on them."""
        most = min(options.MAX_RENDERED_AT_ONCE, _TABS_PER_CORE * core_count())
        interval = self._client.pace_of(url).interval
        return max(1, int(min(most, 1 / interval))) if interval else most

    @asynccontextmanager
    async def _tab(self, chromium: Chromium, url: str) -> AsyncIterator[Tab]:
        """One that holds nothing of any earlier page. After a failure it is not used again."""
        is_new = not self._idle_tabs
        tab = Tab(await chromium.new_profile()) if is_new else self._idle_tabs.pop()
        try:
            if is_new:
                await asyncio.wait_for(tab.open(), options.RENDER_SECONDS)
            yield tab
        except Exception:
            await chromium.close_profile(tab.profile)
            raise
        if await succeeds(tab.wipe(url)) and chromium.works:
            self._idle_tabs.append(tab)
        else:
            await chromium.close_profile(tab.profile)

    async def _working_chromium(self) -> Chromium:
        async with self._starting:
            if self._is_closed:
                raise RenderFailed("the crawl has ended")
            if not self._chromium.works:
                self._idle_tabs.clear()
                await self._chromium.close()
                try:
                    await self.start()
                except NoBrowser:
                    raise RenderFailed("the browser ended, and did not start again") from None
            return self._chromium


async def _settled(window: Window, traffic: Traffic, url: str) -> Page:
    """The page once it shows something, has stopped changing and asks for nothing more."""
    # A script that navigates away stops the parser, and then no load event ever comes.
    while await window.evaluate("document.readyState == 'loading'"):
        await asyncio.sleep(_PARSING_SECONDS)
    for _ in range(_MAX_LOOKS):
        requests = traffic.requests
        await traffic.idle()
        before = await _snapshot(window, url)
        await asyncio.sleep(_QUIET_SECONDS)
        page = await _snapshot(window, url)
        is_still = page == before and requests == traffic.requests
        if is_still and (traffic.leads_to or not is_shell(page)):
            break
    return page


async def _encode_queries(window: Window, raw: Page) -> None:
    """The rendered page is in UTF-8, but its queries must be in the encoding that it came in."""
    encoding = decode(raw.body, raw.content_type, url=raw.url).encoding
    links = ([href, encode_query(href, encoding)] for href in await window.evaluate(_HREFS))
    await window.evaluate(_REPLACE_HREFS, [pair for pair in links if pair[0] != pair[1]])


async def _snapshot(window: Window, url: str) -> Page:
    return Page(url, str(await window.evaluate(_MARKUP)).encode("utf-8", "replace"), HTML_IN_UTF8)
