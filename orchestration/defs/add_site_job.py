"""The job `add_site`, whose launchpad is the form for a new site."""

from typing import Any

import dagster as dg
from pydantic import Field

from orchestration.defs.inner_runs import run_inside
from orchestration.defs.jobs import harvest_job
from orchestration.defs.partitions import ADDED_TAG, PARTITIONS_NAME
from orchestration.defs.run_log import failing_plainly
from orchestration.messages.progress import Progress
from orchestration.settings.editing.remembering import add_site
from warehouse.home import Home


class NewSite(dg.Config):
    """All of it is remembered in winnow.toml."""

    name: str = Field("", description="Also that of its table. By default, the host's or file's.")
    address: str = Field("", description="A start URL, or the path of an archive or a folder.")
    max_pages: int | None = Field(None, description="Stop each crawl after this many pages.")
    delay: float | None = Field(None, description="Seconds between requests.")
    schedule: str | None = Field(None, description='Cron in UTC, or "off". By default, daily.')


@dg.op
def remember_and_harvest(
    context: dg.OpExecutionContext,
    config: NewSite,
    home: dg.ResourceParam[Home],
    progress: dg.ResourceParam[Progress],
) -> None:
    more = config.model_dump(exclude={"name", "address"}, exclude_none=True)
    with failing_plainly(context.log, "Adding the site"):
        site = add_site(home, config.address, config.name.strip() or None, more)
    # Or a sensor would launch the new site's first harvest too.
    context.instance.add_run_tags(context.run_id, {ADDED_TAG: site})
    context.instance.add_dynamic_partitions(PARTITIONS_NAME, [site])
    context.log.info(f"{site} is in the settings. Harvesting it.")
    run_inside(context, harvest_job.name, home, progress, site)


@dg.config_mapping
def _form(site: NewSite) -> dict[str, Any]:
    return {"ops": {remember_and_harvest.name: {"config": site.model_dump(exclude_none=True)}}}


@dg.job(name="add_site", config=_form, executor_def=dg.in_process_executor)
def add_site_job() -> None:
    """Takes a name and an address in the launchpad, remembers the site and harvests it."""
    remember_and_harvest()
