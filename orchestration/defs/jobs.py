"""The ways to run the assets."""

from collections.abc import Sequence
from typing import Any

import dagster as dg

from orchestration.defs.assets.comparison import COMPARISON_GROUP
from orchestration.defs.assets.health_checks import HEALTH_CHECKS
from orchestration.defs.assets.site import GROUP, THEN_TAG


def define_jobs(
    assets: dg.AssetSelection,
    health_checks: Sequence[dg.AssetChecksDefinition] = (),
    prefix: str = "",
) -> list[Any]:  # Dagster does not export their type
    """`prefix` starts the jobs' names, and those of the groups that `assets` are in."""
    site_and_health = assets & dg.AssetSelection.groups(prefix + GROUP)
    # A sensor reports these, since they are about all sites and change between runs.
    site = site_and_health - dg.AssetSelection.checks(*health_checks)
    comparison = assets & dg.AssetSelection.groups(prefix + COMPARISON_GROUP)
    models = assets - site_and_health - comparison

    def job(name: str, chosen: dg.AssetSelection, about: str, then: str | None = None) -> Any:
        return dg.define_asset_job(
            prefix + name,
            chosen,
            description=about,
            tags={THEN_TAG: then} if then else None,
            # Stages use all cores themselves, and a process per step would import everything again.
            executor_def=dg.in_process_executor,
        )

    # The UI paints every asset of a failed run red, so the tables get a run of their own.
    # In another project they stay in the one run, whose events that project may act on.
    harvested, then = (site | models, None) if prefix else (site, "publish")
    return [
        job("harvest", harvested, "Harvests one site and publishes it.", then),
        job("store_site", site, "Harvests one site, to be published later with others."),
        job("publish", models, "Builds the warehouse from every site that changed."),
        job("compare", comparison | models, "Scores every method on the sites with gold."),
    ]


harvest_job, store_site_job, publish_job, compare_job = define_jobs(
    dg.AssetSelection.all(), HEALTH_CHECKS
)
