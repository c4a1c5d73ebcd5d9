"""Decides which pages to render."""

from __future__ import annotations

import asyncio
import shutil
import sys
import time
from collections import Counter
from collections.abc import Callable, Mapping
from concurrent.futures import Future, wait
from dataclasses import replace
from importlib.util import find_spec
from typing import TYPE_CHECKING, Self

from extractors.document import parse
from extractors.errors import InputError
from extractors.page import Fetch, Page
from extractors.sources.crawl.lists.list_page import ListPage
from extractors.sources.crawl.lists.pagination import ListAddress
from extractors.sources.crawl.network.client import Client
from extractors.sources.crawl.rendering.content import (
    Content,
    has_offer_in_scripts,
    has_scripts,
    is_shell,
)
from extractors.sources.crawl.rendering.failures import Disturbed, NoBrowser, RenderFailed
from extractors.sources.crawl.walls import wall_in_response
from extractors.sources.options import CrawlOptions
from extractors.sources.responses import Response

if TYPE_CHECKING:
    from extractors.sources.crawl.rendering.browser import Browser
    from extractors.sources.crawl.rendering.loading import Rendered

MAX_COMPARISONS = 12
# The other comparisons are reserved for shells (pages that are empty without JavaScript).
_ROUTINE_COMPARISONS = 8
FIRST_PATTERNS = 3
LARGE_PATTERN = 10
# One shell may stay empty for a reason of its own, such as a product that is gone.
_SHELL_COMPARISONS = 3
# This many pages of a pattern are checked for a list that may go on by script.
LIST_CHECKS = 12
# Such lists are compared until this many in a row gained nothing. One with "load more" always is.
LIST_COMPARISONS = 4
_BROWSER_NAMES = ("chromium", "chromium-browser", "google-chrome", "google-chrome-stable", "chrome")


class Rendering:
    """`shells` counts the pages that looked empty and could not be rendered; `advice` says why.

    Only comparisons that find nothing count toward the limit, since the others are not wasted.
    `cookies` are those that the last rendered page asked for its data with.
    """

    def __init__(self, client: Client, options: CrawlOptions) -> None:
        self.shells = 0
        self.cookies: Mapping[str, str] = {}
        self._ahead: list[Future[Rendered | None]] = []
        self._client = client
        self._options = options
        self._browser: Browser | None = None
        self._why_no_browser: str | None = None
        self._failures: dict[str, str] = {}
        self._shell_cause: str | None = None
        self._rendered_patterns: set[str] = set()
        self._useless_renders: Counter[str] = Counter()
        self._list_checks: Counter[str] = Counter()
        self._useless_list_renders = 0
        self._cut_lists: dict[str, str] = {}
        self._deadline = time.monotonic() + (options.max_seconds or float("inf"))

    def __enter__(self) -> Self:
        if self._options.render == "never":
            self._why_no_browser = "rendering is off: use --render auto"
        elif self._options.render == "always" and self._started_browser() is None:
            raise InputError(f"cannot render pages: {self._why_no_browser}")
        return self

    def __exit__(self, *_: object) -> None:
        if self._browser and not sys.is_finalizing():
            self._client.submit(self._browser.close()).result()

    @property
    def advice(self) -> str | None:
        if not self.shells:
            return None
        pages = "1 page is" if self.shells == 1 else f"{self.shells:,} pages are"
        return f"{pages} empty without JavaScript, and {self._shell_cause}"

    @property
    def cut_lists(self) -> str | None:
        """Which lists may lack records, and why."""
        if not self._cut_lists:
            return None
        url, cause = next(iter(self._cut_lists.items()))
        others = f" and {len(self._cut_lists) - 1:,} more" * (len(self._cut_lists) > 1)
        return f"the list at {url}{others} may have more records: {cause}"

    def ahead(
        self, answer: Future[Response], pattern: str, may_request: Callable[[str], bool]
    ) -> Future[Rendered | None] | None:
        """If the pattern is known to need it, renders the answer's page as soon as that comes."""
        if self._browser is None or not self._is_needed(pattern):
            return None
        started = self._client.submit(self._render_answer(self._browser, answer, may_request))
        self._ahead = [*(other for other in self._ahead if not other.done()), started]
        return started

    def render_if_needed(
        self,
        fetch: Fetch,
        pattern: str,
        waiting: int,
        may_request: Callable[[str], bool],
        ahead: Future[Rendered | None] | None = None,
    ) -> Fetch:
        """The rendered page, or the same fetch. `waiting` URLs of its pattern are still queued."""
        page = fetch.page
        if page is None:
            return fetch
        is_needed = self._is_needed(pattern)
        if self._options.render != "always" and not has_scripts(page):
            return fetch
        is_empty = is_shell(page)
        listed = None if is_needed else self._unpaged_list(page, pattern)
        has_more = listed is not None and listed.load_more is not None
        may_grow = has_more or (listed and self._useless_list_renders < LIST_COMPARISONS)
        if not (is_needed or may_grow or self._should_compare(pattern, waiting, is_empty)):
            if is_empty and pattern in self._failures:
                return self._unrendered(fetch, self._failures[pattern], is_empty)
            return fetch
        if self._options.render != "always" and not has_more and has_offer_in_scripts(page):
            return fetch
        if (browser := self._started_browser()) is None:
            self.shells += is_empty
            self._shell_cause = self._why_no_browser
            if has_more:
                self._cut_lists[page.url] = f'it has "load more", and {self._why_no_browser}'
            # With no validators, a later crawl that can render it gets the page again.
            return replace(fetch, etag=None, last_modified=None) if is_empty or has_more else fetch
        try:
            rendered = self._rendered(browser, page, may_request, ahead)
        except RenderFailed as failure:
            if not is_needed:
                self._useless_renders[pattern] += 1
            self._useless_list_renders += listed is not None
            if not (is_needed or is_empty or has_more):
                return fetch
            self._failures[pattern] = str(failure)
            if has_more:
                self._cut_lists[page.url] = f"rendering failed: {failure}"
            return self._unrendered(fetch, str(failure), is_empty)
        self.cookies = rendered.cookies
        if rendered.cut:
            self._cut_lists[page.url] = rendered.cut
        if listed and _has_grown(listed, rendered.page):
            # Its pattern may hold pages of every kind, so only the pattern's lists are rendered.
            self._useless_list_renders = self._list_checks[pattern] = 0
        elif not (is_needed or self._compare(pattern, page, rendered.page)):
            self._useless_list_renders += listed is not None
            return replace(fetch, etag=None, last_modified=None) if rendered.cut else fetch
        # The shell's validators say nothing about the data that fills it.
        return replace(fetch, page=rendered.page, etag=None, last_modified=None)

    def render(self, page: Page, may_request: Callable[[str], bool]) -> Page | None:
        """None if that fails. It counts toward no limit, and teaches nothing about the site."""
        if (browser := self._started_browser()) is None:
            return None
        try:
            return self._rendered(browser, page, may_request).page
        except RenderFailed:
            return None

    def _is_needed(self, pattern: str) -> bool:
        return self._options.render == "always" or pattern in self._rendered_patterns

    async def _render_answer(
        self, browser: Browser, answer: Future[Response], may_request: Callable[[str], bool]
    ) -> Rendered | None:
        page = await asyncio.to_thread(self._page_to_render, await asyncio.wrap_future(answer))
        return await browser.render(page, may_request, self._deadline) if page else None

    def _page_to_render(self, response: Response) -> Page | None:
        """Only what `render_if_needed` will be given, and will render."""
        page = response.as_fetch().page
        if page is None or wall_in_response(response):
            return None
        if self._options.render == "always":
            return page
        return page if has_scripts(page) and not has_offer_in_scripts(page) else None

    def _rendered(
        self,
        browser: Browser,
        page: Page,
        may_request: Callable[[str], bool],
        ahead: Future[Rendered | None] | None = None,
    ) -> Rendered:
        def render() -> Rendered:
            return self._client.submit(browser.render(page, may_request, self._deadline)).result()

        try:
            return (ahead and ahead.result()) or render()
        except Disturbed:
            wait(self._ahead)
            return render()

    def _unpaged_list(self, page: Page, pattern: str) -> ListPage | None:
        """A list with no link to a further page may load more by script."""
        self._list_checks[pattern] += 1
        if self._list_checks[pattern] > LIST_CHECKS:
            return None
        listed = ListPage.of(parse(page))
        is_last_page = ListAddress.of(page.url).number > 0
        return None if not listed or listed.further_pages or is_last_page else listed

    def _unrendered(self, fetch: Fetch, cause: str, is_empty: bool) -> Fetch:
        if is_empty:
            self.shells += 1
            self._shell_cause = f"rendering failed: {cause}"
        # With no validators, the next crawl tries again.
        return replace(fetch, error=f"not rendered: {cause}", etag=None, last_modified=None)

    def _should_compare(self, pattern: str, waiting: int, is_empty: bool) -> bool:
        spent, is_scripted_site = self._useless_renders.total(), bool(self._rendered_patterns)
        if is_empty:
            # Once rendering has helped on this site, the limit no longer applies to shells.
            is_allowed = spent < MAX_COMPARISONS or is_scripted_site
            return is_allowed and self._useless_renders[pattern] < _SHELL_COMPARISONS
        if spent >= _ROUTINE_COMPARISONS or pattern in self._useless_renders:
            return False
        return (
            len(self._useless_renders) < FIRST_PATTERNS
            or waiting >= LARGE_PATTERN
            or is_scripted_site
        )

    def _compare(self, pattern: str, raw: Page, rendered: Page) -> bool:
        matters = Content.of(rendered).adds_to(Content.of(raw))
        if matters:
            self._rendered_patterns.add(pattern)
        else:
            self._useless_renders[pattern] += 1
        return matters

    def _started_browser(self) -> Browser | None:
        if self._browser is None and self._why_no_browser is None:
            try:
                executable = _find_browser(self._options.browser)
                # Playwright is optional, and slow to load.
                from extractors.sources.crawl.rendering.browser import Browser

                browser = Browser(self._client, executable)
                self._client.submit(browser.start()).result()
                self._browser = browser
            except NoBrowser as obstacle:
                self._why_no_browser = str(obstacle)
        return self._browser


def _has_grown(raw: ListPage, rendered: Page) -> bool:
    now = ListPage.of(parse(rendered))
    return now is not None and len(now.record_keys) > len(raw.record_keys)


def _find_browser(setting: str | None) -> str:
    executable = next(filter(None, map(shutil.which, [setting] if setting else _BROWSER_NAMES)), "")
    needs = []
    if find_spec("playwright") is None:
        needs.append("the render extra (pip install 'winnow-harvest[render]')")
    if not executable and setting:
        needs.append(f"a browser (the `browser` setting, {setting}, is not a program)")
    elif not executable:
        needs.append("Chromium (apt install chromium, or give its path in the `browser` setting)")
    if needs:
        raise NoBrowser(f"rendering needs {' and '.join(needs)}")
    return executable
