"""Has a list page load the rest of its records, by scrolling and by pressing "load more"."""

from __future__ import annotations

import asyncio
import time
from collections.abc import Awaitable, Callable, Mapping
from dataclasses import dataclass, field

from playwright.async_api import Page as Window

from extractors.document import parse
from extractors.document.outline import xpath_of
from extractors.document.parsing import MAX_PAGE_BYTES
from extractors.document.text import text_of
from extractors.page import Page
from extractors.sources import options
from extractors.sources.crawl.lists.list_page import ListPage
from extractors.sources.crawl.rendering.traffic import Traffic

# In a tall window the list's end stays in view, and so never comes into view again.
_WINDOW_HEIGHT = 300
# New records are awaited for this many settlings of the page, as a script may pause first.
_WAITS_AFTER_SCROLL, _WAITS_AFTER_PRESS = 2, 6

_SCROLL = """async xpath => {
    const frame = () => new Promise(done => setTimeout(() => requestAnimationFrame(done), 30));
    const last = document.evaluate(xpath, document, null, 9).singleNodeValue;
    const toEnd = () => scrollTo(0, document.documentElement.scrollHeight);
    for (const move of [() => scrollTo(0, 0), () => last?.scrollIntoView(), toEnd]) {
        move();
        await frame();
    }
    dispatchEvent(new Event('scroll'));
}"""
# The text is compared, since the page may have changed after the XPath was made.
_PRESS = r"""([xpath, text]) => {
    const control = document.evaluate(xpath, document, null, 9).singleNodeValue;
    const letters = text => text.replace(/\P{L}/gu, '').toLowerCase();
    if (control && letters(control.innerText) == letters(text)) control.click();
}"""


@dataclass
class Rendered:
    """`cut` says why the page's list may lack records. `cookies` are as `Traffic` gives them."""

    page: Page
    cut: str | None = None
    cookies: Mapping[str, str] = field(default_factory=dict)


class ListLoader:
    """`settled` gives the page once it is still. `deadline` is the crawl's."""

    def __init__(
        self,
        window: Window,
        traffic: Traffic,
        settled: Callable[[], Awaitable[Page]],
        deadline: float,
    ) -> None:
        self._window, self._traffic = window, traffic
        self._settled, self._deadline = settled, deadline

    async def load(self, page: Page) -> Rendered:
        """A list whose pages have links is left to the crawl."""
        listed, size = await _list_on(page), self._window.viewport_size
        if listed is None or listed.further_pages or size is None:
            return Rendered(page)
        await self._window.set_viewport_size({"width": size["width"], "height": _WINDOW_HEIGHT})
        rendered = await self._load_all(page, listed)
        await self._window.set_viewport_size(size)
        return rendered

    async def _load_all(self, page: Page, listed: ListPage) -> Rendered:
        loads = 0
        while (limit := self._limit_reached(loads, page)) is None:
            self._traffic.start_step()
            if (loaded := await self._load_once(listed)) is None:
                return Rendered(page, self._traffic.step_loss)
            if len(loaded[1].main.records) <= len(listed.main.records):
                return Rendered(page, "its new records replace the earlier ones")
            (page, listed), loads = loaded, loads + 1
        return Rendered(page, limit)

    def _limit_reached(self, loads: int, page: Page) -> str | None:
        if loads >= options.MAX_LIST_LOADS:
            return f"stopped at the limit of {options.MAX_LIST_LOADS} loads"
        if self._traffic.requests >= options.MAX_RENDER_REQUESTS:
            return f"stopped at the limit of {options.MAX_RENDER_REQUESTS} requests from one page"
        if len(page.body) > MAX_PAGE_BYTES / 2:
            return "stopped at half the size that a page may have"
        return "stopped at the time limit" if time.monotonic() >= self._deadline else None

    async def _load_once(self, listed: ListPage) -> tuple[Page, ListPage] | None:
        """None if no new record comes."""
        if (control := listed.load_more) is not None:
            await self._window.evaluate(_PRESS, [xpath_of(control), text_of(control)])
        await self._window.evaluate(_SCROLL, xpath_of(listed.last_element))
        for _ in range(_WAITS_AFTER_SCROLL if control is None else _WAITS_AFTER_PRESS):
            now = await _list_on(page := await self._settled())
            if now and _has_new_records(now, listed):
                return page, now
        return None


async def _list_on(page: Page) -> ListPage | None:
    # Off this thread, which also serves the crawl's requests.
    return await asyncio.to_thread(lambda: ListPage.of(parse(page)))


def _has_new_records(now: ListPage, before: ListPage) -> bool:
    """A countdown changes a record's text, but not its link."""
    if len(now.main.records) > len(before.main.records):
        return not now.record_keys <= before.record_keys
    if before.record_links:
        return not set(now.record_links) <= set(before.record_links)
    return now.record_keys.isdisjoint(before.record_keys)
