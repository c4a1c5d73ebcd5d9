"""Reading a site's source into its store, going on from a crawl that was interrupted."""

from __future__ import annotations

import hashlib
import time
from collections.abc import Sequence
from contextlib import closing
from dataclasses import dataclass, replace
from datetime import timedelta
from itertools import chain, islice
from pathlib import Path

from extractors.sources import Reading, Source, read_source
from orchestration.harvest.hosts import holding_hosts
from orchestration.harvest.indexing.indexer import Indexer
from orchestration.harvest.outages import Outage
from orchestration.harvest.read_ahead import read_ahead
from orchestration.harvest.stored.pages import StoredMemory, to_record
from orchestration.harvest.stored.snapshots import known_list_pages, known_object_pages
from orchestration.harvest.turns import Turns
from orchestration.messages.progress import Progress
from orchestration.settings import SiteSettings
from warehouse.store.page_recall import PageRecall
from warehouse.store.pages import PageWriter, read_fetches
from warehouse.store.pointer import OpenCrawl
from warehouse.store.sites import SiteStore, utc_now

# These bound what a kill can lose.
COMMIT_FETCHES = 100
COMMIT_SECONDS = 30
RESUMABLE_FOR = timedelta(days=3)

# A crawl is resumed only if these settings are unchanged.
_SCOPE = {"max_depth", "include", "exclude", "listings", "follow", "next_page", "render"}


@dataclass
class Fetching:
    """The `pages` stage of one harvest."""

    store: SiteStore
    settings: SiteSettings
    progress: Progress
    turns: Turns

    def store_pages(self, source: Source, only: Sequence[str] | None = None) -> None:
        """With `only`, just these URLs are read, and the other stored pages stay.

        If they include all the known pages, the lists among them are followed to their ends,
        since a record may have been pushed on to a new page.
        """
        store, harvest_id = self.store, self.store.ongoing_harvest().harvest_id
        latest, known = store.pointer.latest, known_object_pages(store)
        lists = known_list_pages(store)
        is_whole = only is None or set(only) >= set(known)
        if only and is_whole:
            only = list(dict.fromkeys([*only, *lists]))
        is_live, indexer = source.is_live, Indexer(store, self.settings, source, self.progress)
        options = self.settings.crawl_options(with_secrets=is_live)
        crawl = self._open_crawl(source, harvest_id) if is_live and only is None else None
        if only is None:
            store.set_open_crawl(crawl)
        harvest_ids = crawl.harvest_ids if crawl else [harvest_id]
        if is_live:
            # An unchanged page is not rendered, so one stored under another setting will not do.
            can_reuse = options.render == latest.render
            known_urls = lists if options.objects == "lists" else [*known, *lists]
            to_recheck = known_urls if indexer.is_same_source else []
            resumed = [number for number in harvest_ids if crawl and store.fetch_files(number)]
            memory = StoredMemory(PageRecall(store), resumed, can_reuse, to_recheck)
            with (
                self.turns.stepping_aside(),
                holding_hosts(store.home, source.location, self.turns, self._tell_wait) as pacer,
            ):
                paced = replace(options, on_request=pacer)
                reading = read_source(source, paced, memory, only, is_whole and bool(lists))
                self._store_crawl(reading, harvest_id)
        else:
            if only is None:
                for file in store.fetch_files(harvest_id):  # from a worker that died reading
                    file.unlink()
            reading = read_source(source, options, only=only)
            self._store_files(reading, harvest_id)

        fetches = read_fetches(store, *harvest_ids)
        try:
            store.set_latest(indexer.snapshot(fetches, reading.cut_short, bool(only), is_whole))
        except Outage:
            store.set_open_crawl(None)  # pages fetched during an outage are not resumed
            raise
        if crawl:
            store.set_open_crawl(crawl.model_copy(update={"is_indexed": True}))
        elif interrupted := store.pointer.open_crawl:
            # When that crawl resumes, its older pages must not replace these.
            ids = [*interrupted.harvest_ids, harvest_id]
            store.set_open_crawl(interrupted.model_copy(update={"harvest_ids": ids}))

    def _open_crawl(self, source: Source, harvest_id: int) -> OpenCrawl:
        scope = hashlib.sha256(self.settings.model_dump_json(include=_SCOPE).encode())
        if self.settings.objects == "lists":  # not in `_SCOPE`, so that older crawls still resume
            scope.update(b"lists")
        scope.update(self.store.home.portable(source.location).encode())
        if source.kind == "url_list":
            scope.update(Path(source.location).read_bytes())
        last = self.store.pointer.open_crawl
        is_same = last and last.scope == scope.hexdigest()
        resumed = last.harvest_ids if last and is_same and self._resumes(last.harvest_ids) else []
        # After a worker's death, a harvest resumes itself.
        return OpenCrawl(scope=scope.hexdigest(), harvest_ids=sorted({*resumed, harvest_id}))

    def _tell_wait(self, host: str) -> None:
        self.progress.note(f"{self.store.site}: waiting for another crawl of {host} to end")

    def _resumes(self, harvest_ids: Sequence[int]) -> bool:
        fetches = read_fetches(self.store, *harvest_ids)
        pages = fetches["page_url"].drop_nulls().n_unique()
        if not pages or utc_now() - fetches["fetched_at"][-1] > RESUMABLE_FOR:
            return False
        stored = f"{pages:,} page{'s' * (pages != 1)}"
        self.progress.note(
            f"{self.store.site}: resuming an interrupted crawl, with {stored} stored"
        )
        return True

    def _store_crawl(self, reading: Reading, harvest_id: int) -> None:
        with (
            closing(read_ahead(reading)) as fetches,
            PageWriter(self.store, harvest_id, COMMIT_FETCHES) as writer,
            self.progress.task(f"{self.store.site}: crawling") as advance,
        ):
            due = time.monotonic() + COMMIT_SECONDS
            for fetch in fetches:
                if fetch:
                    writer.add(to_record(fetch))
                advance(1 if fetch and fetch.page else 0, reading.waiting)
                self.turns.raise_if_stopping()
                if time.monotonic() >= due:
                    writer.commit()
                    due = time.monotonic() + COMMIT_SECONDS

    def _store_files(self, reading: Reading, harvest_id: int) -> None:
        fetches = iter(reading)
        first = list(islice(fetches, 1))  # only then is the total known
        with (
            PageWriter(self.store, harvest_id) as writer,
            self.progress.task(f"{self.store.site}: reading", reading.expected) as advance,
        ):
            for fetch in chain(first, fetches):
                writer.add(to_record(fetch))
                advance(1)
                self.turns.raise_if_stopping()
