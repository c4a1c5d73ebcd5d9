"""`winnow harvest`."""

from __future__ import annotations

import atexit
import gc
import sys
from collections.abc import Callable
from pathlib import Path
from typing import Any

import click

from extractors.errors import InputError
from extractors.workers.processes import core_count
from orchestration.cli import options
from orchestration.cli.own_models import warn_of_own_models
from orchestration.cli.terminal import warn
from warehouse.home import Home


def _field_specs(
    _context: click.Context, _option: click.Parameter, texts: tuple[str, ...]
) -> list[str]:
    from orchestration.settings.datasets import dataset_fields

    try:
        return list(map(str, dataset_fields(texts))) if texts else []
    except ValueError as error:
        raise click.BadParameter(f"{error}.") from error


@click.command(short_help="Turn sites into tables in the warehouse.")
@click.argument("sources", nargs=-1, metavar="[SOURCE]...")
@click.option("--site", "name", metavar="NAME", help="Name the site; needs exactly one source.")
@click.option(
    "--gold",
    type=click.Path(path_type=Path),
    metavar="FILE",
    help="Right answers to score against; remembered.  [default: NAME.gold.csv beside the source]",
)
@click.option(
    "--fields",
    multiple=True,
    callback=_field_specs,
    metavar="NAME[:TYPE],...",
    help="Make a dataset with these columns, such as title,weight_kg:number; remembered.",
)
@click.option(
    "--dataset",
    metavar="NAME",
    help="Name that dataset, or add the sites to it.  [default: the site's name, or combined]",
)
@options.crawl_options
@options.method_options
@options.workers_option
@click.option("--no-crawl", is_flag=True, help="Extract again from the stored pages.")
@click.option("--refresh", is_flag=True, help="Fetch only the pages of the known objects.")
@click.option("--relearn", is_flag=True, help="Learn a new wrapper even if the old one fits.")
@click.option("--tidy", is_flag=True, help="Relearn, and take the columns of a first harvest.")
@click.option("--accept", is_flag=True, help="Publish the result that was held back.")
@options.home_option
@options.verbose_option
def harvest(
    sources: tuple[str, ...],
    name: str | None,
    gold: Path | None,
    fields: list[str],
    dataset: str | None,
    home_path: Path | None,
    verbose: bool,
    **choices: Any,
) -> None:
    """Read each SOURCE, find its objects and publish them in the warehouse.

    A SOURCE is a start URL, a WARC file, a folder of saved pages, a text file of URLs, or the name
    of a site harvested before. With none, every site in the settings is harvested.
    """
    from orchestration.settings import load_settings, remember_source
    from orchestration.settings.editing.datasets import remember_dataset
    from orchestration.settings.model import check_dataset_name, check_site_name, same_name

    if choices["no_crawl"] and choices["refresh"]:
        raise click.UsageError("--refresh fetches pages, and --no-crawl forbids that: give one.")
    home = Home.at(home_path)
    settings = load_settings(home)
    known = list(settings.sites)
    if name is not None:
        _check_name(check_site_name, name, "--site")
        if not sources and name in known:
            sources = (settings.sites[name].source,)
    if dataset is not None:
        _check_name(check_dataset_name, dataset, "--dataset")
        if existing := same_name(dataset, settings.datasets):
            known = list(settings.datasets[existing].sites)
        elif not fields:
            raise click.UsageError(f"There is no dataset named {dataset!r} yet: give --fields.")
    if (name or gold) and len(sources) != 1:
        raise click.UsageError("--site and --gold each describe one site: give one SOURCE.")
    if not sources and not known:
        raise click.UsageError(f"{dataset or home.root} has no sites yet: give a SOURCE.")

    sites, unusable = [] if sources else known, False
    for source in sources:
        try:
            sites.append(remember_source(home, source, name, gold, choices["objects"]))
        except InputError as error:
            warn(f"Error: {error}")
            unusable = True
    sites = list(dict.fromkeys(sites))
    if sites and (fields or dataset):
        remember_dataset(home, sites, fields, dataset)
    succeeded = sites and harvest_sites(home, sites, verbose, **choices)
    if unusable or not succeeded:
        raise SystemExit(1)


def harvest_sites(home: Home, sites: list[str], verbose: bool, **choices: Any) -> bool:
    """Harvests each site, publishes once and prints a summary. Tells whether all succeeded."""
    from orchestration.dbt_process import starting_dbt_process
    from orchestration.runner.small_jobs import is_small
    from orchestration.settings import load_settings
    from warehouse.publish.dbt_runner import parsing_in_background

    settings = load_settings(home.create())
    sources = (settings.of_site(site).source for site in sites)
    # A larger job keeps all cores busy, and would hold the second process's memory for long.
    gains = core_count() > 1 and "dbt.cli.main" not in sys.modules and is_small(sources)
    with (starting_dbt_process if gains else parsing_in_background)(home):
        return _store_and_publish(home, sites, verbose, choices)


def _store_and_publish(
    home: Home, sites: list[str], verbose: bool, choices: dict[str, Any]
) -> bool:
    from orchestration.cli.progress_bars import ProgressBars

    atexit.register(gc.freeze)  # or the exit would spend a second on Dagster's and dbt's objects
    progress = ProgressBars()
    with progress.task("starting"):
        from orchestration.cli.summary import print_summary
        from orchestration.defs.resources import HarvestConfig
        from orchestration.runner.instance import open_instance
        from orchestration.runner.runs import Runner, RunOutcome

        instance = open_instance(home, sites)
        runner = Runner(home, instance, progress, verbose)
    harvested = []

    def report(site: str, run: RunOutcome) -> None:
        warn(": ".join(filter(None, (site, run.outcome, run.message))))
        if not run.failed:
            harvested.append(site)

    with instance:
        runner.store_sites(sites, HarvestConfig(**choices), report)
        with progress.task("publishing"):
            published = runner.publish()
    if published.failed:
        warn(f"Error: the harvest is stored, but could not be published: {published.message}")
    elif harvested:
        print_summary(home, harvested)
    warn_of_own_models(home)
    return len(harvested) == len(sites) and not published.failed


def _check_name(check: Callable[[str], str], name: str, option: str) -> None:
    try:
        check(name)
    except ValueError as error:
        raise click.BadParameter(f"{error}.", param_hint=option) from error
