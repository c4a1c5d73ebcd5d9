"""The assets of one site, from its source to the snapshot that dbt reads."""

from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from typing import Any

import dagster as dg

from orchestration.defs.assets import site_metadata as shown
from orchestration.defs.assets.metadata import frame_sample
from orchestration.defs.assets.problems import check_result
from orchestration.defs.inner_runs import run_inside
from orchestration.defs.partitions import site_partitions
from orchestration.defs.run_log import failing_plainly
from orchestration.harvest.stages import SiteHarvest
from orchestration.scheduling.health import plausibility_of
from warehouse.errors import WarehouseError
from warehouse.store.acceptance import INCONSISTENT, find_violations

GROUP = "site"
SNAPSHOTS = dg.AssetKey([GROUP, "snapshots"])
# On a job, it names the job that is run once the site's snapshot is current.
THEN_TAG = "winnow/then"

Harvest = dg.ResourceParam[Callable[[], SiteHarvest]]
Result = dg.MaterializeResult[None]


def site_asset(
    deps: Sequence[dg.AssetsDefinition] = (), checks: Sequence[dg.AssetCheckSpec] = ()
) -> Callable[[Callable[..., Any]], dg.AssetsDefinition]:
    return dg.asset(
        key_prefix=GROUP,
        group_name=GROUP,
        partitions_def=site_partitions,
        kinds={"python", "parquet"},
        deps=deps,
        check_specs=checks,
    )


@contextmanager
def _stage(
    context: dg.AssetExecutionContext, harvest: Harvest, is_first: bool = False
) -> Iterator[SiteHarvest]:
    steps = context.run.step_keys_to_execute or context.job_def.graph.node_names()
    is_whole = SNAPSHOTS.to_python_identifier() in steps
    with (
        failing_plainly(context.log, f"The harvest of {context.partition_key}"),
        harvest().stage(is_first, then_pauses=not is_whole),
    ):
        yield harvest()


@site_asset()
def pages(context: dg.AssetExecutionContext, harvest: Harvest) -> Result:
    """One row is a URL's last good state, from a crawl, an archive or saved files."""
    with _stage(context, harvest, is_first=True) as run:
        run.read_pages()
    return dg.MaterializeResult(metadata=shown.of_pages(run.store))


@site_asset(deps=[pages])
def gold(context: dg.AssetExecutionContext, harvest: Harvest) -> Result:
    """One row is a right pair or field, from the site's gold file or gold scraper, if any."""
    with _stage(context, harvest) as run:
        run.make_gold()
    return dg.MaterializeResult(metadata=shown.of_gold(run.store))


@site_asset(deps=[pages])
def templates(context: dg.AssetExecutionContext, harvest: Harvest) -> Result:
    """One row is a cluster of pages, with whether each of them shows one object."""
    with _stage(context, harvest) as run:
        run.find_templates()
    return dg.MaterializeResult(metadata=shown.of_templates(run.store))


@site_asset(deps=[templates])
def wrappers(context: dg.AssetExecutionContext, harvest: Harvest) -> Result:
    """The site's learned rules and its datasets' choices. One row is a field that they fill."""
    with _stage(context, harvest) as run:
        run.learn_wrapper()
    return dg.MaterializeResult(metadata=shown.of_wrapper(run.store))


@site_asset(
    deps=[wrappers],
    checks=[
        dg.AssetCheckSpec(
            "is_plausible",
            asset=[GROUP, "extractions"],
            description="Fails if a site gives no objects, and warns of other signs of trouble.",
        )
    ],
)
def extractions(
    context: dg.AssetExecutionContext, harvest: Harvest
) -> Iterator[dg.AssetCheckResult | Result]:
    """One row is an object's title, price and so on, or one of its pairs, variants or images."""
    with _stage(context, harvest) as run:
        pages_read = run.extract_objects()
        doubts = run.find_doubts()
    yield dg.MaterializeResult(metadata=shown.of_extractions(run.store, pages_read))
    finding = plausibility_of(run.store, run.store.pointer.latest)
    listed = frame_sample(doubts.lazy(), rows=doubts.height)
    yield check_result({run.store.site: finding}, doubts=listed)


@site_asset(
    deps=[extractions, gold],
    checks=[
        dg.AssetCheckSpec(
            "is_consistent",
            asset=SNAPSHOTS,
            blocking=True,
            description="The site's rows pass the tests of the tables that they would go into.",
        )
    ],
)
def snapshots(
    context: dg.AssetExecutionContext, harvest: Harvest
) -> Iterator[dg.AssetCheckResult | Result]:
    """The site's outputs, checked and made current together. Only these are published."""
    with _stage(context, harvest) as run:
        violations = find_violations(run.store)
    yield dg.AssetCheckResult(passed=not violations, metadata=dict(violations))
    with _stage(context, harvest) as run:
        if violations:
            broken = "; ".join(f"{rule} ({ids[0]})" for rule, ids in violations.items())
            raise WarehouseError(f"{INCONSISTENT} {broken}")
        outcome, message = run.make_current()
    counts = shown.of_snapshot(run.store)
    yield dg.MaterializeResult(metadata={"outcome": outcome, "message": message, **counts})
    if job := context.job_def.tags.get(THEN_TAG):
        run_inside(context.op_execution_context, job, run.store.home, run.progress)


SITE_ASSETS = [pages, gold, templates, wrappers, extractions, snapshots]
