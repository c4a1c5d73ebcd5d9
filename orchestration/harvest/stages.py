"""The stages of a harvest. Each reads earlier outputs from the site's store and adds its own."""

from __future__ import annotations

from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field, replace

import polars as pl

from extractors import pipeline
from extractors.corrections import find_page
from extractors.errors import InputError
from extractors.gold import GOLD, GOLD_FIELDS, read_gold, read_gold_file
from extractors.options import Options
from extractors.sources import Source, resolve_source
from extractors.upkeep.doubts import SiteResult, find_doubts
from extractors.upkeep.findings import Fit, WrapperCheck
from extractors.upkeep.relearning.carrying_over import carry_over
from extractors.wrappers import Wrapper
from extractors.wrappers.object_values import DOUBT
from orchestration.harvest import reuse
from orchestration.harvest.checking import check_latest, restore_walled_pages
from orchestration.harvest.fetching import Fetching
from orchestration.harvest.relearning import (
    HeldBack,
    WrapperPlan,
    changes_after,
    make_plan,
    objection_to,
)
from orchestration.harvest.stored.choices import CHOICES, choose, load_choices, save_choices
from orchestration.harvest.stored.corrections import (
    load_corrections,
    note_corrected_columns,
    save_corrections,
)
from orchestration.harvest.stored.coverage import FIELD_CHOICES, measure_choices, shortfalls
from orchestration.harvest.stored.extractions import ExtractionWriter, count_readings
from orchestration.harvest.stored.pages import StoredPages
from orchestration.harvest.stored.records import page_ages
from orchestration.harvest.stored.snapshots import (
    known_object_pages,
    previous_harvest,
    source_urls,
    stored_templates,
)
from orchestration.harvest.turns import Turns
from orchestration.messages.failures import describe_failure, is_interruption, is_outside_fault
from orchestration.messages.progress import Progress
from orchestration.settings import SiteSettings
from orchestration.settings.datasets import DatasetSettings
from warehouse.store.acceptance import accept
from warehouse.store.history.endings import ENDINGS, read_endings
from warehouse.store.pages import PageReader
from warehouse.store.pointer import HarvestKind, Outcome
from warehouse.store.sites import SiteStore

_PAGE_OUTPUTS = ("pages", "bodies", ENDINGS, "gold", "gold_fields")
_TEMPLATE_OUTPUTS = (*_PAGE_OUTPUTS, "templates", "page_templates", "template_model", "plan")
_WRAPPER_OUTPUTS = (
    *_TEMPLATE_OUTPUTS,
    *("wrapper", "methods", "corrections", "fields", "field_changes", CHOICES),
)


class HarvestFailed(Exception):
    """The harvest has ended as failed, and the site's current data is as it was."""


@dataclass
class SiteHarvest:
    """One run over a site. The caller holds the store's lock. `datasets` are the site's."""

    store: SiteStore
    settings: SiteSettings
    options: Options
    progress: Progress
    turns: Turns
    no_crawl: bool = False
    refresh: bool = False
    relearn: bool = False
    tidy: bool = False
    accept: bool = False
    failure: str | None = None
    datasets: Mapping[str, DatasetSettings] = field(default_factory=dict)

    @contextmanager
    def stage(self, is_first: bool = False, then_pauses: bool = False) -> Iterator[None]:
        """Records whatever goes wrong inside as the harvest's outcome.

        A run that leaves out the last stage pauses the harvest, for a later run to go on with.
        """
        if self.failure:
            raise HarvestFailed(self.failure)
        if is_first:
            self.store.close_abandoned_harvest()
            if not self.no_crawl:
                self.store.drop_paused_harvest()
        self.store.set_paused(False)
        self.store.ongoing_harvest(self._kind() if is_first else "stored")
        try:
            self.turns.raise_if_stopping()
            yield
        except BaseException as error:
            self.failure = describe_failure(error)
            if isinstance(error, HeldBack):
                self.store.finish_harvest("failed", self.failure, None, error.changes, True)
            else:
                self.store.finish_harvest("failed", self.failure)
            if is_interruption(error):
                raise
            crawl = self.store.pointer.open_crawl
            if crawl and crawl.is_indexed and not is_outside_fault(error):
                self.store.set_open_crawl(None)  # resuming would only reuse the same bad pages
            raise HarvestFailed(self.failure) from error
        self.store.set_paused(then_pauses)

    def read_pages(self) -> None:
        if self.accept and self.store.pointer.held_back.files:
            self.store.set_latest(self.store.pointer.held_back)
            return
        if self.no_crawl:
            if "pages" not in self.store.pointer.latest.files:
                raise InputError("no pages are stored yet: harvest it without --no-crawl first")
            return
        source = resolve_source(self.settings.source)
        if self.settings.gold:
            read_gold(self.settings.gold)  # a mistake in it should not wait for a long crawl
        if self.refresh:
            self._refresh_pages(source)
        else:
            self._fetch(source)

    def make_gold(self) -> None:
        gold, fields = self._gold()
        outputs = {"gold": _numbered(gold), "gold_fields": fields}
        if self.options.train:  # a method is not scored on its training pages
            is_new = ~pl.col("url").is_in(read_gold(self.options.train)["url"].implode())
            outputs = {name: rows.filter(is_new) for name, rows in outputs.items()}
        self._add_outputs(None, **{n: [self.store.save_frame(n, r)] for n, r in outputs.items()})

    def find_templates(self) -> None:
        """Checks the current wrapper first. If it still fits, the templates are kept."""
        store, check = self.store, self._check_wrapper()
        if check:
            restore_walled_pages(store, check)
        plan = make_plan(store, self.options, check.fit if check else None, self._relearns)
        if plan.action == "reuse" and check and check.templates:
            found = check.templates
        else:
            pages, earlier = self._pages(), previous_harvest(store)
            keeps_pages = bool(check and earlier and not earlier.wrapper.has_lists)
            with self._task("finding templates", len(pages.urls)) as advance:
                found = pipeline.find_templates(pages, self.options, advance, keeps_pages)
        self._add_outputs(
            _PAGE_OUTPUTS,
            templates=[store.save_frame("templates", found.templates)],
            page_templates=[store.save_frame("page_templates", found.pages)],
            template_model=[store.save_json("template_model", found.model)],
            plan=plan.save(store),
        )

    def learn_wrapper(self) -> None:
        store, templates = self.store, stored_templates(self.store)
        plan, earlier = WrapperPlan.load(store), previous_harvest(store)
        outputs: dict[str, list[str]] = {}
        if plan.action == "reuse":  # run by itself, this stage must heed settings that changed
            plan = make_plan(store, self.options, Fit("fits", plan.reason), self._relearns)
        if earlier and plan.action == "reuse":
            wrapper = earlier.wrapper
            outputs["wrapper"] = store.pointer.current.files["wrapper"]
        else:
            with self._task("learning the wrapper"):
                known = earlier.wrapper if earlier else None
                wrapper = pipeline.learn_wrapper(self._pages(), templates, self.options, known)
                if earlier and plan.action != "learn":
                    ended = set(read_endings(store)["url"])
                    carried = carry_over(
                        earlier, self._pages(), templates, wrapper, self.options, ended, self.tidy
                    )
                    wrapper = carried.wrapper
                    plan = replace(plan, summary=carried.summary, objection=carried.objection)
                    outputs["field_changes"] = [store.save_frame("field_changes", carried.changes)]
            outputs["wrapper"] = [store.save_json("wrapper", wrapper.to_json())]
        if self.datasets:
            with self._task("choosing the asked fields"):
                choices = choose(store, self.datasets, wrapper, self.options)
            outputs[CHOICES] = [save_choices(store, choices)]
        fields = _numbered(pipeline.list_fields(wrapper, self.options))
        self._add_outputs(
            _TEMPLATE_OUTPUTS,
            methods=[store.save_json("methods", reuse.describe_methods(self.options))],
            corrections=[save_corrections(store, self.options.corrections)],
            fields=[store.save_frame("fields", fields)],
            plan=plan.save(store),
            **outputs,
        )

    def extract_objects(self) -> int:
        """Returns how many pages it read: with the same rules, only those that changed."""
        store = self.store
        wrapper = Wrapper.from_json(store.read_json("wrapper"))
        # Run by itself, this stage must still fill the fields that the last one listed.
        options = replace(self.options, corrections=load_corrections(store))
        version = [store.save_json("version", reuse.describe_version())]
        self._add_outputs(_WRAPPER_OUTPUTS, version=version)
        kept = reuse.extracted_already(store, wrapper)
        if self.no_crawl:
            kept = kept.clear()
        chosen = store.scan("page_templates").filter("is_object_page").select("url").collect()
        urls = chosen.join(kept.to_frame(), "url", "anti")["url"].sort().to_list()
        writer = ExtractionWriter(store, kept)
        with self._task("extracting", len(urls)) as advance:
            pages, ages, choices = self._pages(), page_ages(store), load_choices(store)
            for batch in pipeline.extract_objects(
                pages, wrapper, urls, options, advance, ages, choices
            ):
                writer.add(batch)
        self._add_outputs(None, **writer.finish())
        if choices:
            measured = store.save_frame(FIELD_CHOICES, measure_choices(store))
            self._add_outputs(None, **{FIELD_CHOICES: [measured]})
        return len(urls)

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
                disputes=scan("pairs").filter(label=DOUBT, label_source="inferred").collect(),
                readings=count_readings(self.store),
            )
        )
        self._add_outputs(None, doubts=[self.store.save_frame("doubts", _numbered(doubts))])
        return doubts

    def make_current(self) -> tuple[Outcome, str | None]:
        self.store.paths("gold")  # raises if it is missing, so that no scores are lost
        if not self.accept and (objection := self._objection()):
            raise HeldBack(objection, changes_after(self.store, is_held_back=True))
        notes = [self.store.pointer.latest.cut_short]
        if failed := self.store.scan("remarks").filter("is_failure").collect().height:
            notes.append(f"{failed} of the object pages could not be extracted whole")
        message = "; ".join(filter(None, notes)) or None
        outcome: Outcome = "partial" if message else "complete"
        note_corrected_columns(self.store)
        accept(self.store, outcome, message, changes_after(self.store, is_held_back=False))
        return outcome, message

    @property
    def _relearns(self) -> bool:
        return self.relearn or self.tidy

    def _objection(self) -> str:
        objections = objection_to(self.store), *shortfalls(self.store, self.datasets)
        return "; ".join(objection.removesuffix(".") for objection in objections if objection)

    def _kind(self) -> HarvestKind:
        if self.no_crawl or (self.accept and self.store.pointer.held_back.files):
            return "stored"
        return "refresh" if self.refresh else "full"

    def _fetch(self, source: Source, only: Sequence[str] | None = None) -> None:
        Fetching(self.store, self.settings, self.progress, self.turns).store_pages(source, only)

    def _refresh_pages(self, source: Source) -> None:
        if not (known := known_object_pages(self.store).to_list()):
            raise InputError("no objects are known yet: harvest it without --refresh first")
        pages = source_urls(self.store)
        watched = [watch.url and find_page(watch.url, pages) for watch in self.settings.watches]
        is_partly_watched = any(watched) and all(watch.url for watch in self.settings.watches)
        if self.settings.refresh_scope == "watched" and is_partly_watched:
            self._fetch(source, list(dict.fromkeys(pages[url] for url in watched if url)))
            if (check := self._check_wrapper()) and check.fit.verdict != "redesigned":
                return  # after a redesign, relearning needs all the pages
        self._fetch(source, known)

    def _check_wrapper(self) -> WrapperCheck | None:
        with self._task("checking the wrapper") as advance:
            return check_latest(self.store, self.options, advance)

    def _gold(self) -> tuple[pl.DataFrame, pl.DataFrame]:
        """Its pages and pairs, and its fields."""
        no_fields, current = GOLD_FIELDS.to_frame(), self.store.pointer.current
        if self.settings.gold:
            return read_gold_file(self.settings.gold)
        if self.settings.gold_scraper:
            with self._task("scraping gold"):
                return self.settings.gold_scraper.scraper().scrape(self._pages()), no_fields
        try:
            beside_source = resolve_source(self.settings.source).default_gold
        except InputError:
            # Stored pages outlive their archive, and so does the gold that came with it.
            stored = self.store.scan_or_empty
            return stored("gold", current).collect(), stored("gold_fields", current).collect()
        return read_gold_file(beside_source) if beside_source else (GOLD.to_frame(), no_fields)

    def _pages(self) -> StoredPages:
        return StoredPages(PageReader.of(self.store))

    @contextmanager
    def _task(self, doing: str, total: int | None = None) -> Iterator[pipeline.Progress]:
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
