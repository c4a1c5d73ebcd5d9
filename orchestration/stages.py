"""The stages of a harvest. Each reads earlier outputs from the site's store and adds its own."""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, replace

import polars as pl

from extractors import frames, pipeline
from extractors.doubts import SiteResult, find_doubts
from extractors.errors import InputError
from extractors.gold import GOLD, read_gold
from extractors.options import Options
from extractors.sources import resolve_source
from extractors.wrappers import Wrapper
from orchestration.failures import describe_failure, is_interruption
from orchestration.fetching import Fetching
from orchestration.progress import Advance, Progress
from orchestration.settings import SiteSettings
from orchestration.stored_corrections import load_corrections, save_corrections
from orchestration.stored_pages import StoredPages
from orchestration.turns import Turns
from warehouse.acceptance import accept
from warehouse.page_store import PageReader
from warehouse.site_store import Outcome, SiteStore

# Pairs are written in parts of about this many rows, so that memory does not grow with the site.
PAIRS_PER_FILE = 200_000

_PAGE_OUTPUTS = ("pages", "bodies", "gold")
_TEMPLATE_OUTPUTS = (*_PAGE_OUTPUTS, "templates", "page_templates", "template_model")
_WRAPPER_OUTPUTS = (*_TEMPLATE_OUTPUTS, "wrapper", "corrections", "fields")
_REMARKS = pl.Schema({"url": pl.String, "message": pl.String, "is_failure": pl.Boolean})


class HarvestFailed(Exception):
    """The harvest has ended as failed, and the site's current data is as it was."""


@dataclass
class SiteHarvest:
    """One run over a site. The caller holds the store's lock."""

    store: SiteStore
    settings: SiteSettings
    options: Options
    progress: Progress
    turns: Turns
    no_crawl: bool = False
    failure: str | None = None

    @contextmanager
    def stage(self, is_first: bool = False) -> Iterator[None]:
        """Records whatever goes wrong inside as the harvest's outcome."""
        if self.failure:
            raise HarvestFailed(self.failure)
        if is_first:
            self.store.close_abandoned_harvest()
        self.store.ongoing_harvest()
        try:
            self.turns.raise_if_stopping()
            yield
        except BaseException as error:
            self.failure = describe_failure(error)
            self.store.finish_harvest("failed", self.failure)
            if is_interruption(error):
                raise
            crawl = self.store.pointer.open_crawl
            if crawl and crawl.is_indexed and not isinstance(error, OSError):
                self.store.set_open_crawl(None)  # or pages that cannot be used would be resumed
            raise HarvestFailed(self.failure) from error

    def read_pages(self) -> None:
        if self.no_crawl:
            if "pages" not in self.store.pointer.latest.files:
                raise InputError("no pages are stored yet: harvest it without --no-crawl first")
            return
        source = resolve_source(self.settings.source)
        if self.settings.gold:
            read_gold(self.settings.gold)  # a mistake in it should not wait for a long crawl
        Fetching(self.store, self.settings, self.progress, self.turns).store_pages(source)

    def make_gold(self) -> None:
        gold = self._gold()
        if self.options.train:  # no figure may be on a method's own training pages
            gold = gold.join(read_gold(self.options.train), "url", "anti", maintain_order="left")
        self._add_outputs(None, gold=[self.store.save_frame("gold", gold)])

    def find_templates(self) -> None:
        pages = self._pages()
        with self._task("finding templates", len(pages.urls)) as advance:
            found = pipeline.find_templates(pages, self.options, advance)
        self._add_outputs(
            _PAGE_OUTPUTS,
            templates=[self.store.save_frame("templates", found.templates)],
            page_templates=[self.store.save_frame("page_templates", found.pages)],
            template_model=[self.store.save_json("template_model", found.model)],
        )

    def learn_wrapper(self) -> None:
        templates = pipeline.Templates(
            self.store.scan("templates").collect(),
            self.store.scan("page_templates").collect(),
            self.store.read_json("template_model"),
        )
        with self._task("learning the wrapper"):
            wrapper = pipeline.learn_wrapper(self._pages(), templates, self.options)
        fields = _numbered(pipeline.list_fields(wrapper, self.options))
        self._add_outputs(
            _TEMPLATE_OUTPUTS,
            wrapper=[self.store.save_json("wrapper", wrapper.to_json())],
            corrections=[save_corrections(self.store, self.options.corrections)],
            fields=[self.store.save_frame("fields", fields)],
        )

    def extract_objects(self) -> None:
        wrapper = Wrapper.from_json(self.store.read_json("wrapper"))
        # Run by itself, this stage must still fill the fields that the last one listed.
        options = replace(self.options, corrections=load_corrections(self.store))
        chosen = self.store.scan("page_templates").filter("is_object_page").select("url")
        urls = chosen.collect()["url"].sort().to_list()
        objects, pairs = frames.OBJECTS.to_frame(), frames.PAIRS.to_frame()
        remarks: list[tuple[str, str, bool]] = []
        pair_files = []
        with self._task("extracting", len(urls)) as advance:
            for batch in pipeline.extract_objects(self._pages(), wrapper, urls, options, advance):
                if pairs.height >= PAIRS_PER_FILE:
                    pair_files.append(self.store.save_frame("pairs", pairs))
                    pairs = pairs.clear()
                objects, pairs = objects.vstack(batch.objects), pairs.vstack(batch.pairs)
                remarks += [(*failure, True) for failure in batch.failures]
                remarks += [(*refusal, False) for refusal in batch.refusals]
        self._add_outputs(
            _WRAPPER_OUTPUTS,
            objects=[self.store.save_frame("objects", objects)],
            pairs=[*pair_files, self.store.save_frame("pairs", pairs)],
            remarks=[
                self.store.save_frame("remarks", pl.DataFrame(remarks, _REMARKS, orient="row"))
            ],
        )

    def find_doubts(self) -> pl.DataFrame:
        scan = self.store.scan
        labelled = scan("pairs").filter(label_source="page").select(pl.col("url").n_unique())
        doubts = find_doubts(
            SiteResult(
                templates=scan("templates").collect(),
                pages=scan("page_templates").collect(),
                objects=scan("objects").collect(),
                labelled=labelled.collect().item(),
                refused=scan("remarks").filter(is_failure=False).collect().height,
                wrapper=Wrapper.from_json(self.store.read_json("wrapper")),
                corrections=load_corrections(self.store),
            )
        )
        self._add_outputs(None, doubts=[self.store.save_frame("doubts", _numbered(doubts))])
        return doubts

    def make_current(self) -> tuple[Outcome, str | None]:
        self.store.paths("gold")  # or the site's scores would vanish without a word
        notes = [self.store.pointer.latest.cut_short]
        if failed := self.store.scan("remarks").filter("is_failure").collect().height:
            notes.append(f"{failed} of the object pages could not be extracted whole")
        message = "; ".join(filter(None, notes)) or None
        outcome: Outcome = "partial" if message else "complete"
        accept(self.store, outcome, message)
        return outcome, message

    def _gold(self) -> pl.DataFrame:
        if self.settings.gold:
            return _numbered(read_gold(self.settings.gold))
        if self.settings.gold_scraper:
            with self._task("scraping gold"):
                return _numbered(self.settings.gold_scraper.scraper().scrape(self._pages()))
        try:
            beside_source = resolve_source(self.settings.source).default_gold
        except InputError:
            # Stored pages outlive their archive, and so does the gold that came with it.
            if "gold" in self.store.pointer.current.files:
                return self.store.scan("gold", self.store.pointer.current).collect()
            beside_source = None
        return _numbered(read_gold(beside_source) if beside_source else GOLD.to_frame())

    def _pages(self) -> StoredPages:
        return StoredPages(PageReader.of(self.store))

    @contextmanager
    def _task(self, doing: str, total: int | None = None) -> Iterator[Advance]:
        with self.progress.task(f"{self.store.site}: {doing}", total) as show:

            def advance(pages: int) -> None:
                self.turns.raise_if_stopping()
                show(pages)

            yield advance

    def _add_outputs(self, keep: tuple[str, ...] | None, **outputs: list[str]) -> None:
        """Outputs not in `keep` came from what is being replaced, so they no longer count."""
        latest = self.store.pointer.latest
        kept = {name: files for name, files in latest.files.items() if not keep or name in keep}
        self.store.set_latest(latest.model_copy(update={"files": kept | outputs}))


def _numbered(frame: pl.DataFrame) -> pl.DataFrame:
    return frame.with_columns(position=pl.int_range(pl.len(), dtype=pl.Int32))
