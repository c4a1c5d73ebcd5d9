"""The URLs that a crawl has yet to request."""

from __future__ import annotations

import re
from collections import deque
from dataclasses import dataclass
from urllib.parse import urlsplit

from extractors.document.links import url_key
from extractors.sources.addresses import site_of
from extractors.sources.options import MAX_REDIRECTS

_NEVER_A_PAGE = re.compile(
    r"\.(?:jpe?g|png|gif|webp|avif|svg|ico|bmp|tiff?|mp[34]|mov|avi|webm|wav|pdf|docx?|xlsx?|pptx?"
    r"|zip|gz|rar|7z|exe|dmg|css|woff2?|ttf)$",
    re.I,
)


@dataclass(frozen=True, slots=True)
class Request:
    """`via` holds the keys of the URLs that redirected here, in order."""

    url: str
    via: tuple[str, ...] = ()


class Frontier:
    """Breadth first, with each page once however its URL is spelled."""

    def __init__(self) -> None:
        self._waiting: deque[Request] = deque()
        self._seen: set[str] = set()

    def __len__(self) -> int:
        return len(self._waiting)

    def pop(self) -> Request:
        return self._waiting.popleft()

    def add(self, url: str) -> None:
        if (key := url_key(url)) not in self._seen:
            self._seen.add(key)
            self._waiting.append(Request(url))

    def add_links(self, page_url: str, urls: list[str]) -> None:
        """Adds the links that stay on the page's site and may lead to a page."""
        site = site_of(page_url)
        for url in urls:
            is_new = url_key(url) not in self._seen
            if is_new and site_of(url) == site and not _NEVER_A_PAGE.search(urlsplit(url).path):
                self.add(url)

    def add_redirect(self, request: Request, target: str) -> str | None:
        """Puts the target first in line, or says why it is not followed."""
        if site_of(target) != site_of(request.url):
            return f"redirects off the site, to {target}"
        if len(request.via) >= MAX_REDIRECTS:
            return f"more than {MAX_REDIRECTS} redirects"
        via, key = (*request.via, url_key(request.url)), url_key(target)
        # A page may redirect to itself: to its https twin, or after setting a cookie.
        if key in via or key not in self._seen:
            self._seen.add(key)
            self._waiting.appendleft(Request(target, via))
        return None
