"""What the stages of one run share."""

from collections.abc import Callable, Iterator
from contextlib import ExitStack, closing
from functools import cache

import dagster as dg
from pydantic import Field

from orchestration.dask.connection import DaskCluster
from orchestration.dask.steps import DaskHarvest
from orchestration.defs.partitions import PARTITION_TAG
from orchestration.defs.run_log import LoggedProgress
from orchestration.harvest.stages import SiteHarvest
from orchestration.harvest.turns import Turns
from orchestration.messages.failures import SettingsError
from orchestration.messages.progress import Progress
from orchestration.settings import Settings, SiteSettings, load_settings
from orchestration.settings.editing.remembering import add_site
from warehouse.home import Home
from warehouse.store.sites import SiteStore


class HarvestConfig(dg.Config):
    """Choices for one run, which go before the settings."""

    address: str | None = Field(None, description="For a new partition: its source. It is kept.")
    max_pages: int | None = Field(None, description="Stop reading after this many pages.")
    delay: float | None = Field(None, description="Seconds between requests.")
    max_depth: int | None = Field(None, description="The most links to follow from the start.")
    max_seconds: float | None = Field(None, description="Stop crawling after this long.")
    include: list[str] | None = Field(None, description="Crawl only URLs that match one of these.")
    exclude: list[str] | None = Field(None, description="Skip URLs that match one of these.")
    render: str | None = Field(
        None,
        pattern="^(auto|always|never)$",
        description="When to run the pages' scripts: auto, always or never.",
    )
    objects: str | None = Field(
        None,
        pattern="^(auto|pages|lists)$",
        description="Whether the objects are detail pages or lists' records: auto, pages or lists.",
    )
    clusterer: str | None = Field(None, description="How to group pages by template.")
    selector: str | None = Field(None, description="How to choose the object templates.")
    extractor: str | None = Field(None, description="How to find the pairs.")
    train: str | None = Field(None, description="Gold for a supervised extractor to learn from.")
    workers: int | None = Field(None, description="Processes to extract with.")
    no_crawl: bool = Field(False, description="Use the stored pages only.")
    refresh: bool = Field(False, description="Fetch only the pages of the known objects.")
    relearn: bool = Field(False, description="Learn a new wrapper even if the old one fits.")
    tidy: bool = Field(False, description="Relearn, and take the columns of a first harvest.")
    accept: bool = Field(False, description="Publish the result that was held back.")


@dg.resource(
    config_schema=HarvestConfig.to_config_schema().as_field(),
    required_resource_keys={"home", "progress", "turns"},
)
def site_harvest(context: dg.InitResourceContext) -> Iterator[Callable[[], SiteHarvest]]:
    """Opens the harvest of the run's partition. No other run can then write that site.

    The first step does that, since the UI tells of a step's failure better than of a resource's.
    """
    site = context.run.tags.get(PARTITION_TAG, "") if context.run else ""
    with ExitStack() as held:
        yield cache(lambda: _open_harvest(context, site, held))


def _open_harvest(context: dg.InitResourceContext, site: str, held: ExitStack) -> SiteHarvest:
    home, progress = context.resources.home, context.resources.progress
    config = HarvestConfig(**context.resource_config)
    settings = _settings_with(home, site, config.address)
    chosen = config.model_dump(include=set(SiteSettings.model_fields), exclude_none=True)
    site_settings = settings.of_site(site).model_copy(update=chosen)
    options = site_settings.extraction_options(config.workers or settings.workers)
    flags = config.model_dump(include={"no_crawl", "refresh", "relearn", "tidy", "accept"})
    flags["datasets"] = settings.datasets_of(site)
    waiting = f"{site}: waiting for another harvest of this site to end"
    store, turns = SiteStore(home, site), context.resources.turns
    with turns.stepping_aside():
        held.enter_context(store.writing(lambda: progress.note(waiting)))
    parts = store, site_settings, options, progress, turns
    if not settings.scheduler:
        return SiteHarvest(*parts, **flags)
    cluster = held.enter_context(closing(DaskCluster(home, settings.scheduler)))
    return DaskHarvest(*parts, **flags, cluster=cluster)


def _settings_with(home: Home, site: str, address: str | None) -> Settings:
    """A partition that was made in the UI becomes a site, given its address or named by it."""
    settings = load_settings(home)
    if site in settings.sites and not address:
        return settings
    if not address and "://" not in site:
        raise SettingsError(
            "it has no address yet, which you can give in the job add_site, "
            "or as address in this job's launchpad"
        )
    add_site(home, address or site, site)
    return load_settings(home)


def resources_of(
    home: Home, progress: Progress | None = None, turns: Turns | None = None
) -> dict[str, object]:
    @dg.resource
    def logged_progress(context: dg.InitResourceContext) -> Progress:
        """Writes how far the run is to its log."""
        return LoggedProgress(progress or Progress(), context.log or dg.get_dagster_logger())

    return {
        "home": home,
        "progress": logged_progress,
        "turns": turns or Turns(),
        "harvest": site_harvest,
    }
