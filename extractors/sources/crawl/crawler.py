"""The crawl loop: requests URLs from the frontier, and queues the links that it finds."""

from __future__ import annotations

import time
from collections.abc import Generator, Iterator, Mapping, Sequence
from concurrent.futures import Future
from contextlib import suppress
from dataclasses import replace
from datetime import UTC, datetime

from extractors.document import parse
from extractors.document.links import resolve
from extractors.errors import InputError
from extractors.page import Fetch
from extractors.sources import options as limits
from extractors.sources.addresses import site_of
from extractors.sources.crawl.explorer import Explorer, ListExplorer
from extractors.sources.crawl.frontier import Asked, Request, UnderWay
from extractors.sources.crawl.network.client import Client
from extractors.sources.crawl.patterns import pattern_of
from extractors.sources.crawl.rendering import Rendering
from extractors.sources.crawl.robots import Robots
from extractors.sources.crawl.scope import Scope
from extractors.sources.crawl.sitemaps import read_sitemaps
from extractors.sources.crawl.switches.shown_page import ShownPage
from extractors.sources.crawl.switches.visits import Visits
from extractors.sources.crawl.switches.watch import SwitchWatch
from extractors.sources.crawl.walls import LOGIN, FalsePages, wall_in_response
from extractors.sources.cut_short import CutShort
from extractors.sources.memory import CrawlMemory, KnownSpellings
from extractors.sources.options import CrawlOptions
from extractors.sources.responses import Response
from extractors.values.false_pages import NOT_FOUND, WALL

# The crawl stops when a site refuses this many URLs in a row.
REFUSALS_IN_A_ROW = 10
# Sitemaps are read until they have given this many URLs for each page of the budget.
LISTED_PER_PAGE = 50


class Crawl:
    """Nothing is requested off the start URLs' sites.

    Answers are taken in the order they were asked for, so an unchanged site gives the same crawl.
    Only a few requests run ahead of the caller, which bounds the memory that pages take.
    The `entry` is where a visitor comes in, and gets the site's first cookies.
    """

    def __init__(
        self,
        explorer: Explorer,
        max_pages: int,
        options: CrawlOptions,
        memory: CrawlMemory,
        entry: str | None,
    ) -> None:
        self._explorer, self._frontier = explorer, explorer.frontier
        self._max_pages, self._options, self._memory = max_pages, options, memory
        self._entry = entry
        self._under_way = UnderWay(self._frontier)
        self._deadline = time.monotonic() + (options.max_seconds or float("inf"))
        self._false_pages = FalsePages()
        self._refusals: dict[str, list[str]] = {}
        self._pages = self.remembered_pages = 0

    @classmethod
    def of_site(cls, start_url: str, options: CrawlOptions, memory: CrawlMemory) -> Crawl:
        urls = _start_urls(start_url, options)
        scope = Scope(start_url, options)
        explorer = (
            ListExplorer(urls, scope, options.max_depth, finds_lists=not scope.is_structured)
            if options.objects == "lists"
            else Explorer(urls, scope, options.max_depth)
        )
        max_pages = options.max_pages or limits.DEFAULT_CRAWL_PAGES
        return cls(explorer, max_pages, options, memory, urls[0])

    @classmethod
    def of_paged_lists(
        cls, start_url: str, urls: Sequence[str], options: CrawlOptions, memory: CrawlMemory
    ) -> Crawl:
        """These pages of a site's lists, and those that their pagination leads to."""
        scope = Scope(start_url, options)
        wanted = list(filter(scope.is_wanted, urls))
        explorer = ListExplorer(wanted, scope, options.max_depth, finds_lists=False)
        max_pages = options.max_pages or len(urls) + limits.DEFAULT_CRAWL_PAGES
        return cls(explorer, max_pages, options, memory, _start_urls(start_url, options)[0])

    @classmethod
    def of_list(
        cls, urls: Sequence[str], options: CrawlOptions, memory: CrawlMemory, start_url: str | None
    ) -> Crawl:
        """`start_url` is given if the URLs were found by a crawl from there."""
        entry = start_url and _start_urls(start_url, options)[0]
        wanted = [url for url in urls if Scope(url, options).is_wanted(url)]
        return cls(Explorer(wanted), options.max_pages or len(urls), options, memory, entry)

    @property
    def waiting(self) -> int:
        """The URLs that are found but not yet read, as far as the page limit has room for them."""
        found = len(self._frontier) + len(self._under_way.requests)
        return max(0, min(found, self._max_pages - self._pages))

    def fetches(self) -> Generator[Fetch, None, None]:
        """A fetch per request, and per URL that was refused without one."""
        if self._explorer.scope:
            self._explorer.respell = KnownSpellings(self._memory).of
        self._resume()
        with Client(self._options) as client, Rendering(client, self._options) as rendering:
            yield from self._run(client, Robots(client), rendering)
        if rendering.advice and 2 * rendering.shells > self._pages - self.remembered_pages:
            raise InputError(rendering.advice)
        # An odd script-only page, such as a map or a form, does not make the crawl partial.
        has_shells = rendering.shells > max(2, self._pages / 4)
        causes = self._why_partial() or (has_shells and rendering.advice), rendering.cut_lists
        if cut := "; ".join(cause for cause in causes if cause):
            raise CutShort(cut)

    def _resume(self) -> None:
        for fetch in self._memory.interrupted():
            is_gone = fetch.status in (404, 410) or fetch.error == NOT_FOUND
            if fetch.page or fetch.redirects_to or is_gone:
                request = self._frontier.take(fetch.url) or Request(fetch.url)
                if fetch.redirects_to:
                    self._explorer.add_redirect(request, fetch.redirects_to)
                elif fetch.page:
                    self._pages = self.remembered_pages = self._pages + 1
                    with suppress(Exception):  # it was recorded when the page was fetched
                        self._explorer.add_page(request, parse(fetch.page))

    def _run(self, client: Client, robots: Robots, rendering: Rendering) -> Iterator[Fetch]:
        running = self._under_way.requests
        visits = Visits(client, robots, rendering, self._entry)
        self._switches = SwitchWatch(visits, self._under_way, self._memory)
        if self._entry and self._would_miss_cookies(self._entry):
            visits.get(self._entry)
        wants_sitemaps = self._explorer.uses_sitemaps
        wants_known = True
        while self._seconds_left():
            # Only now is it known that the site answers, and where its start URL leads.
            if wants_sitemaps and 0 < self._pages < self._max_pages:
                wants_sitemaps = False
                yield from self._read_sitemaps(client, robots)
            # A resumed crawl may be over a budget that has been lowered since.
            room = min(limits.CONCURRENT_REQUESTS, max(0, self._max_pages - self._pages))
            while self._frontier and len(running) < room:
                request = self._frontier.pop()
                refusal = self._refusal(request, robots)
                yield from robots.take_fetches()
                if refusal:
                    yield Fetch(request.url, datetime.now(UTC), error=refusal)
                    continue
                delay = robots.rules_for(request.url).crawl_delay
                running.append(Asked(request, self._ask(client, request.url, delay)))
            if not running:
                self._explorer.add_last_trials()
                if self._frontier and room:
                    continue
                if not (wants_known and self._pages):
                    return
                wants_known = False
                self._explorer.add_known(self._memory.known())
                continue
            for asked in running:
                if asked.rendered is None:
                    pattern = pattern_of(asked.request.url)
                    asked.rendered = rendering.ahead(asked.answer, pattern, robots.allows)
            asked = running.popleft()
            try:
                response = asked.answer.result(min(self._seconds_left(), 1e6))
            except TimeoutError:
                break
            yield self._handle_response(asked, response, robots, rendering)
        raise CutShort(f"stopped at the time limit of {self._options.max_seconds:g} s")

    def _would_miss_cookies(self, entry: str) -> bool:
        """A resumed crawl skips its entry, as does a refresh. A query may well set a currency."""
        return self.remembered_pages > 0 or ("?" in entry and self._frontier.is_new(entry))

    def _ask(self, client: Client, url: str, delay: float) -> Future[Response]:
        validators, stored_key = self._memory.validators(url), self._memory.request_key(url)
        return client.get(url, delay, validators=validators, stored_key=stored_key)

    def _seconds_left(self) -> float:
        return max(0.0, self._deadline - time.monotonic())

    def _read_sitemaps(self, client: Client, robots: Robots) -> Iterator[Fetch]:
        def add(url: str) -> bool:
            self._explorer.add_listed(url)
            return len(self._frontier) < max(5000, LISTED_PER_PAGE * self._max_pages)

        for fetch in read_sitemaps(self._explorer.start_url, client, robots, add):
            yield fetch
            if not self._seconds_left():
                return

    def _refusal(self, request: Request, robots: Robots) -> str | None:
        if len(request.url) > limits.MAX_URL_LENGTH:
            return f"the URL is over {limits.MAX_URL_LENGTH:,} characters"
        if closed := self._closed_because(request.url):
            if self._explorer.scope:
                raise CutShort(closed)
            return closed
        rules = robots.rules_for(request.url)
        return rules.refusal(request.url) or self._explorer.traps.refusal(request)

    def _closed_because(self, url: str) -> str | None:
        refusals = self._refusals.get(site_of(url), [])
        if len(refusals) < REFUSALS_IN_A_ROW:
            return None
        return f"stopped, because the site keeps refusing ({refusals[-1]})"

    def _handle_response(
        self, asked: Asked, response: Response, robots: Robots, rendering: Rendering
    ) -> Fetch:
        """Turns the response into a fetch, and queues its links or its redirect."""
        request, fetch = asked.request, response.as_fetch()
        if response.status == 304:
            fetch = self._unchanged(fetch)
        elif wall := wall_in_response(response):
            fetch = replace(fetch, error=wall, page=None, redirects_to=None)
        if fetch.redirects_to:
            return replace(fetch, error=self._explorer.add_redirect(request, fetch.redirects_to))
        raw = fetch.page
        try:
            if fetch.page and response.status != 304:
                waiting = self._frontier.waiting_like(fetch.url)
                fetch = rendering.render_if_needed(
                    fetch, pattern_of(fetch.url), waiting, robots.allows, asked.rendered
                )
            is_rendered = fetch.page is not raw
            # A page's scripts ask for their data later, with the cookies of that time.
            cookies = {**response.cookies, **rendering.cookies} if is_rendered else response.cookies
            fetch = self._explore(request, cookies, fetch, is_rendered)
        except Exception as error:  # one bad page never stops the rest
            fetch = replace(fetch, error=f"its links could not be read: {type(error).__name__}")
        if fetch.page is None:
            self._add_failure(request, response, fetch)
        else:
            self._pages += 1
            self._refusals.pop(site_of(request.url), None)
        return fetch

    def _unchanged(self, fetch: Fetch) -> Fetch:
        if (page := self._memory.page(fetch.url)) is None:
            return replace(fetch, error="not modified, though it was never fetched")
        if fetch.request_key != self._memory.request_key(fetch.url):
            return replace(fetch, error="not modified, though it was asked for as a whole")
        etag, last_modified = self._memory.validators(fetch.url)
        return replace(
            fetch,
            page=page,
            etag=fetch.etag or etag,
            last_modified=fetch.last_modified or last_modified,
        )

    def _explore(
        self, request: Request, cookies: Mapping[str, str], fetch: Fetch, is_rendered: bool
    ) -> Fetch:
        if fetch.page:
            document = parse(fetch.page)
            if kind := self._false_pages.judge(document, is_first=not self._pages):
                return replace(fetch, page=None, error=kind)
            shown = ShownPage(fetch, document)
            fetch = self._switches.checked(request, cookies, shown, is_rendered)
            if fetch.page:
                is_same = fetch is shown.fetch
                self._explorer.add_page(request, document if is_same else parse(fetch.page))
        return fetch

    def _add_failure(self, request: Request, response: Response, fetch: Fetch) -> None:
        cause = fetch.error or f"HTTP {fetch.status}"
        refusals = self._refusals.setdefault(site_of(request.url), [])
        if (response.retry_after or 0) > limits.MAX_RETRY_AFTER_SECONDS:
            refusals += [f"it asks to wait {response.retry_after:.0f} s"] * REFUSALS_IN_A_ROW
            self._frontier.add_first(request)
        elif response.is_transient and request.attempt < limits.ATTEMPTS:
            self._frontier.add_first(replace(request, attempt=request.attempt + 1))
        elif cause.startswith(WALL) or response.is_transient:
            # Wish lists and the like are closed on any site; that is not the site refusing.
            is_private = cause == LOGIN or response.status in (403, 500)
            if is_private and not self._explorer.likeness.has_pages(pattern_of(request.url)):
                self._explorer.traps.add_barren(request)
            else:
                refusals.append(cause)

    def _why_partial(self) -> str | None:
        if self._frontier:
            return str(CutShort.at_limit(self._max_pages))
        if self._explorer.hit_depth_limit:
            return f"stopped at the depth limit of {self._options.max_depth}"
        return None


def _start_urls(start_url: str, options: CrawlOptions) -> list[str]:
    listings = [resolve(start_url, listing) for listing in options.listings]
    for listing, url in zip(options.listings, listings, strict=True):
        if url is None or site_of(url) != site_of(start_url):
            raise InputError(f"the listing {listing} is not on the site {start_url}")
    return [url for url in listings if url] or [start_url]
