"""The offers of all sites are matched before the alerts and dbt read them."""

from collections.abc import Iterator

import dagster as dg

from orchestration.defs.assets.problems import reported
from orchestration.defs.assets.site import SNAPSHOTS
from orchestration.matching.updating import Update, update_matches
from orchestration.messages.failures import describe_failure, is_interruption
from orchestration.messages.progress import Progress
from orchestration.settings import load_settings
from warehouse.home import Home

GROUP = "matching"


@dg.asset(
    key_prefix=GROUP,
    group_name=GROUP,
    kinds={"python", "parquet"},
    deps=[SNAPSHOTS],
    check_specs=[dg.AssetCheckSpec("is_up_to_date", asset=[GROUP, "offers"])],
)
def offers(
    home: dg.ResourceParam[Home], progress: dg.ResourceParam[Progress]
) -> Iterator[dg.MaterializeResult[None] | dg.AssetCheckResult]:
    """One row is an object or a variant of any site with prices, and the product that it is of."""
    try:
        update = update_matches(home, load_settings(home).matching, progress)
    except Exception as error:  # the sites are published all the same
        if is_interruption(error):
            raise
        update = Update("nothing", [f"The matches are not up to date: {describe_failure(error)}"])
    yield dg.MaterializeResult(metadata={"action": update.action})
    yield reported(update.problems, progress)
