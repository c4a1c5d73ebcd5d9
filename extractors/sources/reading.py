"""One way to read every kind of source."""

from __future__ import annotations

from collections.abc import Generator, Iterator, Sequence
from contextlib import closing
from pathlib import Path

from extractors.errors import InputError
from extractors.page import Fetch
from extractors.sources.cut_short import CutShort
from extractors.sources.folder import read_saved_files, saved_files
from extractors.sources.memory import CrawlMemory
from extractors.sources.options import CrawlOptions
from extractors.sources.source import Source
from extractors.sources.url_list import read_url_list


class Reading:
    """A source's fetches, read as they are asked for.

    If none gave a page, `InputError` follows the last one, so the failures can be recorded first.
    `cut_short` then says why the source was not read whole, if it was not. `expected` is about how
    many fetches there will be, if that is known; it is set by the time the first one arrives.
    `waiting` is how many URLs a crawl has yet to read, of those that it has found so far.
    """

    def __init__(
        self,
        source: Source,
        options: CrawlOptions,
        memory: CrawlMemory,
        only: Sequence[str] | None = None,
        with_pagination: bool = False,
    ) -> None:
        self._only, self._with_pagination = only, with_pagination
        self._source = source
        self._options = options
        self._memory = memory
        self._is_resumed = False
        self.cut_short: str | None = None
        self.expected: int | None = None
        self.waiting = 0

    def __iter__(self) -> Iterator[Fetch]:
        self.cut_short = None
        pages, failure = 0, None
        is_file = not self._source.is_live
        wanted = set(self._only) if is_file and self._only is not None else None
        try:
            with closing(self._fetches()) as fetches:
                for fetch in fetches:
                    if wanted is not None and fetch.url not in wanted:
                        continue
                    if fetch.page is None:
                        failure = failure or self._failure(fetch)
                    elif pages == self._options.max_pages:
                        raise CutShort.at_limit(pages)
                    else:
                        pages += 1
                    yield fetch
        except CutShort as cut:
            self.cut_short = str(cut)
        if not pages and not self._is_resumed and self._only is None:
            cause = self.cut_short or failure
            detail = f": {cause}" if cause else ""
            raise InputError(f"{self._source.location}: no HTML pages{detail}")

    def _fetches(self) -> Generator[Fetch, None, None]:
        # Their libraries are slow to load, so only the sources that need them do.
        kind, location = self._source.kind, self._source.location
        if kind == "warc":
            from extractors.sources.warc import read_warcs

            return read_warcs(Path(location), [Path(location)])
        if kind in ("folder", "html"):
            files = saved_files(Path(location))
            if not files.archives:
                self._expect(len(files.pages))
            return read_saved_files(Path(location), files)

        return self._crawl()

    def _crawl(self) -> Generator[Fetch, None, None]:
        from extractors.sources.crawl.crawler import Crawl

        if self._source.kind == "url" and self._only is None:
            crawl = Crawl.of_site(self._source.location, self._options, self._memory)
        elif self._source.kind == "url" and self._only and self._with_pagination:
            start_url = self._source.location
            crawl = Crawl.of_paged_lists(start_url, self._only, self._options, self._memory)
        else:
            is_whole = self._only is None or (self._with_pagination and self._source.kind != "url")
            listed = read_url_list(Path(self._source.location)) if is_whole else ()
            urls = list(dict.fromkeys([*(self._only or ()), *listed]))
            self._expect(len(urls))
            found_from = self._source.location if self._source.kind == "url" else None
            crawl = Crawl.of_list(urls, self._options, self._memory, found_from)
        try:
            with closing(crawl.fetches()) as fetches:
                for fetch in fetches:
                    self.waiting = crawl.waiting
                    yield fetch
        finally:
            self._is_resumed = crawl.remembered_pages > 0

    def _expect(self, count: int) -> None:
        self.expected = min(count, self._options.max_pages or count)

    def _failure(self, fetch: Fetch) -> str | None:
        cause = fetch.error or (f"HTTP {fetch.status}" if (fetch.status or 0) >= 400 else None)
        if fetch.is_optional:
            return None
        if cause is None or fetch.url == self._source.location or self._source.kind == "html":
            return cause
        return f"{cause} ({fetch.url})"


def read_source(
    source: Source,
    options: CrawlOptions | None = None,
    memory: CrawlMemory | None = None,
    only: Sequence[str] | None = None,
    with_pagination: bool = False,
) -> Reading:
    """With `only`, the source gives just these URLs, and it is no error if none has a page.

    `with_pagination` adds the further pages of their lists: those that their pagination leads to,
    or the rest of a file of URLs.
    """
    options, memory = options or CrawlOptions(), memory or CrawlMemory()
    return Reading(source, options, memory, only, with_pagination)
