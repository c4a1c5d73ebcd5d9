"""The crawl itself: takes URLs from the frontier, and gives it the links that come back."""

from __future__ import annotations

from collections import deque
from collections.abc import Generator, Iterable
from concurrent.futures import Future
from dataclasses import replace
from datetime import UTC, datetime

from extractors.document import parse
from extractors.document.links import links
from extractors.page import Fetch
from extractors.sources.crawl.client import Client
from extractors.sources.crawl.frontier import Frontier, Request
from extractors.sources.crawl.robots import Robots
from extractors.sources.cut_short import CutShort
from extractors.sources.options import CONCURRENT_REQUESTS, DEFAULT_DELAY_SECONDS, MAX_URL_LENGTH
from extractors.sources.responses import Response


def crawl(
    start_urls: Iterable[str], max_pages: int, delay: float | None, *, follow_links: bool
) -> Generator[Fetch, None, None]:
    """A fetch per URL, refused ones too. Nothing is requested off the start URLs' sites.

    Answers are taken in the order they were asked for, so an unchanged site gives the same crawl.
    Only a few requests run ahead of the caller, which bounds the memory that pages take.
    """
    delay = DEFAULT_DELAY_SECONDS if delay is None else delay
    frontier = Frontier()
    for url in start_urls:
        frontier.add(url)
    running: deque[tuple[Request, Future[Response]]] = deque()
    pages = 0
    with Client() as client:
        robots = Robots(client, delay)
        while True:
            while frontier and len(running) < min(CONCURRENT_REQUESTS, max_pages - pages):
                request = frontier.pop()
                rules = robots.rules_for(request.url)
                if refusal := _too_long(request.url) or rules.refusal(request.url):
                    yield Fetch(request.url, datetime.now(UTC), error=refusal)
                else:
                    answer = client.get(request.url, max(delay, rules.crawl_delay))
                    running.append((request, answer))
            if not running:
                break
            request, answer = running.popleft()
            fetch = answer.result().as_fetch()
            if fetch.redirects_to:
                fetch = replace(fetch, error=frontier.add_redirect(request, fetch.redirects_to))
            elif fetch.page:
                pages += 1
                if follow_links:
                    frontier.add_links(fetch.url, links(parse(fetch.page)))
            yield fetch
    if frontier:
        raise CutShort.at_limit(max_pages)


def _too_long(url: str) -> str | None:
    return f"the URL is over {MAX_URL_LENGTH:,} characters" if len(url) > MAX_URL_LENGTH else None
