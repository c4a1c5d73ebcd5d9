"""What earlier crawls of a site left, so that this one need not ask for it again."""

from __future__ import annotations

from collections.abc import Iterable

from extractors.page import Fetch, Page


class CrawlMemory:
    """Remembers nothing. Whoever stores pages overrides it."""

    def interrupted(self) -> Iterable[Fetch]:
        """The fetches of the crawl that this one resumes, in their order, with their pages.

        The crawl goes on from them, and does not yield them again.
        """
        return ()

    def known(self) -> Iterable[str]:
        """The URLs to ask for even if no link leads there now, since only they can say "gone"."""
        return ()

    def validators(self, url: str) -> tuple[str | None, str | None]:
        """The ETag and Last-Modified of the page stored for this URL."""
        return None, None

    def page(self, url: str) -> Page | None:
        """The stored page, for when the site answers that it has not changed."""
        return None
