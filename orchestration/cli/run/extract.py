"""`winnow extract`: extraction alone, with no Dagster, dbt or DuckDB."""

from __future__ import annotations

import sys
from collections.abc import Callable, Iterator
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from extractors.errors import InputError
from orchestration.cli import options
from orchestration.cli.terminal import to_json, warn
from orchestration.messages.fetches import telling_failures
from orchestration.messages.progress import Progress
from warehouse import WarehouseError
from warehouse.home import Home

if TYPE_CHECKING:
    from extractors.asking import FieldChoice
    from extractors.corrections import Corrections
    from extractors.page import Fetch
    from extractors.sources import CrawlOptions, Source
    from extractors.wrappers import Wrapper
    from orchestration.settings import SiteSettings


@click.command(short_help="Print a site's objects as JSON Lines, storing nothing.")
@click.argument("sources", nargs=-1, required=True, metavar="SOURCE...")
@click.option(
    "--site",
    metavar="NAME",
    help="Apply this site's stored wrapper and its corrections. "
    "A URL is then one page, unless --max-pages is given.",
)
@click.option(
    "--fields",
    multiple=True,
    metavar="NAME[:TYPE],...",
    help="Find these fields, whatever the site calls them, and give them under `fields`. "
    "The types are text, number, date and list; a name may end in a unit, as weight_kg does.",
)
@options.crawl_options
@options.method_options
@options.workers_option
@options.home_option
def extract(
    sources: tuple[str, ...],
    site: str | None,
    fields: tuple[str, ...],
    workers: int | None,
    home_path: Path | None,
    **choices: Any,
) -> None:
    """Print the objects on the pages of the SOURCEs, which together are one site, one a line.

    A SOURCE is a start URL, a WARC file, a folder of saved pages, a file of URLs or an HTML file.
    """
    from extractors.corrections import Corrections
    from extractors.options import Options
    from extractors.pipeline import extract_records
    from extractors.sources import spool
    from extractors.workers.parallel import starting_workers

    given = {key: choices.pop(key) for key in ("clusterer", "selector", "extractor", "train")}
    methods = {key: value for key, value in given.items() if value is not None}
    if methods and site is not None:
        raise click.UsageError("--site applies a stored wrapper, so no method can be chosen.")
    wrapper, settings, corrections = None, None, Corrections()
    made: list[FieldChoice] = []
    if site is not None:
        from orchestration.settings import load_settings

        wrapper = _stored_wrapper(Home.at(home_path), site)
        settings = load_settings(Home.at(home_path)).sites.get(site)
        corrections = _corrections(settings, site, wrapper)
        made = _stored_choices(Home.at(home_path), site, corrections) if fields else []
    extraction = Options.of(workers, corrections, **methods, objects=choices["objects"] or "auto")
    if fields:
        from extractors.asking import parse_fields

        extraction = replace(extraction, fields=parse_fields(fields))
    progress = _progress()
    failures: list[str] = []

    def fail(cause: str) -> None:
        failures.append(cause)
        warn(f"Error: {cause}")

    def flag(url: str, flaw: str) -> None:
        warn(f"{url}: {flaw}")

    def tell(choice: FieldChoice) -> None:
        if choice.warning:
            warn(choice.warning)

    def crawl_for(source: Source) -> CrawlOptions:
        chosen = {key: value for key, value in choices.items() if value is not None}
        return replace(_site_access(settings, source), **chosen)

    is_lookup = wrapper is not None and choices["max_pages"] is None
    fetches = _read(sources, crawl_for, is_lookup, progress, fail)
    with spool(starting_workers(fetches, workers)) as pages:
        objects = 0
        if pages.urls:
            with progress.task("extracting") as advance:
                for record in extract_records(
                    pages, extraction, wrapper, advance, flag, made, tell
                ):
                    print(to_json(record))
                    objects += 1
            if not objects:
                warn(f"No objects found. Pages read: {len(pages.urls):,}.")
    if failures:
        raise SystemExit(1)


def _read(
    sources: tuple[str, ...],
    crawl_for: Callable[[Source], CrawlOptions],
    is_lookup: bool,
    progress: Progress,
    fail: Callable[[str], None],
) -> Iterator[Fetch]:
    """With `is_lookup`, a URL stands for that page alone."""
    from extractors.sources import read_source, resolve_source

    with progress.task("reading") as advance:
        for text in sources:
            try:
                source = resolve_source(text)
                crawl = crawl_for(source)
                is_one_page = is_lookup and source.kind == "url"
                reading = read_source(source, replace(crawl, max_pages=1) if is_one_page else crawl)
                for fetch in telling_failures(reading, text, warn):
                    advance(1)
                    yield fetch
            except InputError as error:
                fail(str(error))
                continue
            if reading.cut_short and not is_one_page:
                warn(f"{text}: partial: {reading.cut_short}")


def _site_access(settings: SiteSettings | None, source: Source) -> CrawlOptions:
    """How the site's pages are requested, without the limits and the scope of its crawl."""
    from extractors.sources import CrawlOptions

    if settings is None or not source.is_live:
        return CrawlOptions()
    from orchestration.harvest.hosts import hosts_of

    own, site = hosts_of(settings.source), settings.crawl_options()
    access = CrawlOptions(render=site.render, browser=site.browser, proxy=site.proxy)
    if not own or hosts_of(source.location) <= own:
        return replace(access, headers=site.headers, cookies=site.cookies)
    if site.headers or site.cookies:
        warn(f"{source.location}: on another host, so it is not sent the site's headers or cookies")
    return access


def _progress() -> Progress:
    # A bar would be drawn over objects that go to the same terminal.
    if sys.stdout.isatty() or not sys.stderr.isatty():
        return Progress()
    from orchestration.cli.progress_bars import ProgressBars

    return ProgressBars()


def _corrections(settings: SiteSettings | None, site: str, wrapper: Wrapper) -> Corrections:
    from extractors.corrections import Corrections
    from extractors.wrappers.correcting import idle_field_corrections

    corrections = settings.corrections.parsed() if settings else Corrections()
    for line in idle_field_corrections(wrapper, corrections):
        warn(f"{site}: {line}")
    return corrections


def _stored_choices(home: Home, site: str, corrections: Corrections) -> list[FieldChoice]:
    """Those of the site's datasets, unless newer `corrections` may overrule them."""
    from orchestration.harvest.stored.choices import current_choices
    from orchestration.harvest.stored.corrections import load_corrections
    from warehouse.store.sites import SiteStore

    store = SiteStore(home, site)
    is_stale = corrections != load_corrections(store, store.pointer.current)
    return [] if is_stale else current_choices(store)


def _stored_wrapper(home: Home, site: str) -> Wrapper:
    from extractors.wrappers import Wrapper
    from warehouse.store.sites import SiteStore

    store = SiteStore(home, site)
    if "wrapper" not in store.pointer.current.files:
        raise WarehouseError(f"{home.root} has no wrapper for {site!r}: harvest that site first.")
    return Wrapper.from_json(store.read_json("wrapper", store.pointer.current))
