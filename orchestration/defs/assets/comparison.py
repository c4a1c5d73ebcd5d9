"""The experiment that compares the methods."""

import dagster as dg
from pydantic import Field

from extractors.experiment.plan import (
    ALL_CLUSTERERS,
    ALL_EXTRACTORS,
    TEST_PAGES,
    TIMEOUT_SECONDS,
    ExperimentPlan,
)
from orchestration.comparison.comparing import compare_sites, sites_with_gold
from orchestration.defs.assets.site import SNAPSHOTS
from orchestration.messages.failures import SettingsError
from orchestration.messages.progress import Progress
from warehouse.home import Home

COMPARISON_GROUP = "comparison"


class CompareConfig(dg.Config):
    """An empty list means all."""

    sites: list[str] = Field([], description="The sites to compare; each needs gold.")
    clusterers: list[str] = Field([], description="Try only these clusterers.")
    extractors: list[str] = Field([], description="Try only these extractors.")
    test_pages: int = Field(TEST_PAGES, ge=2, description="Pages of a site to score pairs on.")
    timeout: float = Field(TIMEOUT_SECONDS, gt=0, description="Seconds for one step of a method.")
    seed: int = Field(0, description="Decides the test and training pages.")
    workers: int | None = Field(None, ge=1, description="Sites to work on at once.")


# It has no partitions, as the supervised method is also trained on the other sites.
@dg.asset(
    key_prefix=COMPARISON_GROUP,
    group_name=COMPARISON_GROUP,
    kinds={"python", "parquet"},
    deps=[SNAPSHOTS],
)
def trials(
    config: CompareConfig, home: dg.ResourceParam[Home], progress: dg.ResourceParam[Progress]
) -> dg.MaterializeResult[None]:
    """One row is a clusterer, a selector and an extractor, run on a site's test pages."""
    plan = ExperimentPlan(
        _among(ALL_CLUSTERERS, config.clusterers),
        _among(ALL_EXTRACTORS, config.extractors),
        config.test_pages,
        config.timeout,
        config.seed,
    )
    sites = config.sites or sites_with_gold(home)
    failures = compare_sites(home, sites, plan, config.workers, progress)
    return dg.MaterializeResult(
        metadata={"sites": len(sites) - len(failures), "failures": dg.MetadataValue.json(failures)}
    )


def _among(known: tuple[str, ...], wanted: list[str]) -> tuple[str, ...]:
    if unknown := [name for name in wanted if name not in known]:
        raise SettingsError(f"{unknown[0]!r} is not one of {', '.join(known)}")
    return tuple(name for name in known if not wanted or name in wanted)


def record_empty_comparison(instance: dg.DagsterInstance) -> None:
    """The models build with no trials, but without this the UI warns before each publish."""
    if instance.get_latest_materialization_event(trials.key) is None:
        empty = dg.AssetMaterialization(trials.key, "Empty: nothing is compared yet.", {"sites": 0})
        instance.report_runless_asset_event(empty)
