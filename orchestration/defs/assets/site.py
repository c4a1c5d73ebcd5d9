"""The assets of one site, from its source to the snapshot that dbt reads."""

from collections.abc import Callable, Iterator, Sequence
from typing import Any

import dagster as dg
import polars as pl

from orchestration.defs.assets.metadata import count, frame_sample
from orchestration.defs.partitions import site_partitions
from orchestration.harvest.relearning import WrapperPlan
from orchestration.harvest.stages import SiteHarvest
from orchestration.harvest.stored.extractions import count_readings
from warehouse.errors import WarehouseError
from warehouse.store.acceptance import find_violations
from warehouse.store.pages import read_fetches

GROUP = "site"
SNAPSHOTS = dg.AssetKey([GROUP, "snapshots"])

Harvest = dg.ResourceParam[SiteHarvest]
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


@site_asset()
def pages(harvest: Harvest) -> Result:
    """One row is a URL's last good state, from a crawl, an archive or saved files."""
    store = harvest.store
    with harvest.stage(is_first=True):
        harvest.read_pages()
    fetches = read_fetches(store, store.ongoing_harvest().harvest_id)
    return dg.MaterializeResult(
        metadata={
            "pages": count(store.scan("pages")),
            "fetches": fetches.height,
            "failed_fetches": count(
                fetches.lazy().filter(pl.col("error").is_not_null() | (pl.col("status") >= 400))
            ),
            "sample": frame_sample(store.scan("pages").select("url", "status", "fetched_at")),
        }
    )


@site_asset(deps=[pages])
def gold(harvest: Harvest) -> Result:
    """One row is a right pair or field, from the site's gold file or gold scraper, if any."""
    with harvest.stage():
        harvest.make_gold()
    rows = harvest.store.scan("gold")
    return dg.MaterializeResult(
        metadata={
            "pages": count(rows.unique("url")),
            "pairs": count(rows.drop_nulls("label")),
            "field_values": count(harvest.store.scan("gold_fields")),
            "sample": frame_sample(rows.drop_nulls("label")),
        }
    )


@site_asset(deps=[pages])
def templates(harvest: Harvest) -> Result:
    """One row is a cluster of pages, with whether each of them shows one object."""
    with harvest.stage():
        harvest.find_templates()
    rows = harvest.store.scan("templates")
    return dg.MaterializeResult(
        metadata={
            "templates": count(rows),
            "object_templates": count(rows.filter("is_object_template")),
            "largest": frame_sample(rows.sort("page_count", descending=True), rows=10),
        }
    )


@site_asset(deps=[templates])
def wrappers(harvest: Harvest) -> Result:
    """The site's learned rules and its datasets' choices. One row is a field that they fill."""
    with harvest.stage():
        harvest.learn_wrapper()
    fields, plan = harvest.store.scan("fields"), WrapperPlan.load(harvest.store)
    return dg.MaterializeResult(
        metadata={
            "action": plan.action,
            "reason": plan.reason,
            "fields": count(fields),
            "path": dg.MetadataValue.path(harvest.store.paths("wrapper")[0]),
            "sample": frame_sample(fields, rows=20),
        }
    )


@site_asset(
    deps=[wrappers],
    checks=[
        dg.AssetCheckSpec(
            "is_plausible",
            asset=[GROUP, "extractions"],
            description="Warns of signs that the result is wrong. It needs no gold.",
        )
    ],
)
def extractions(harvest: Harvest) -> Iterator[dg.AssetCheckResult | Result]:
    """One row is an object's title, price and so on, or one of its pairs, variants or images."""
    with harvest.stage():
        pages_read = harvest.extract_objects()
        doubts = harvest.find_doubts()
    objects, pairs = harvest.store.scan("objects"), harvest.store.scan("pairs")
    readings = count_readings(harvest.store)
    yield dg.MaterializeResult(
        metadata={
            "pages_read": pages_read,
            "read_compiled": readings.compiled,
            "read_weighed": readings.weighed,
            "objects": count(objects),
            "pairs": count(pairs),
            "variants": count(harvest.store.scan("variants")),
            "images": count(harvest.store.scan("images")),
            "failed_pages": count(harvest.store.scan("remarks").filter("is_failure")),
            "sample_objects": frame_sample(objects.select("url", "title", "price", "currency")),
            "sample_pairs": frame_sample(pairs.select("url", "label", "value", "xpath")),
        }
    )
    yield dg.AssetCheckResult(
        passed=doubts.is_empty(),
        severity=dg.AssetCheckSeverity.WARN,
        metadata={"doubts": frame_sample(doubts.lazy(), rows=doubts.height)},
    )


@site_asset(
    deps=[extractions, gold],
    checks=[dg.AssetCheckSpec("is_consistent", asset=SNAPSHOTS, blocking=True)],
)
def snapshots(harvest: Harvest) -> Iterator[dg.AssetCheckResult | Result]:
    """The site's outputs, checked and made current together. Only these are published."""
    with harvest.stage():
        violations = find_violations(harvest.store)
    yield dg.AssetCheckResult(passed=not violations, metadata=dict(violations))
    with harvest.stage():
        if violations:
            broken = "; ".join(f"{rule} ({ids[0]})" for rule, ids in violations.items())
            raise WarehouseError(f"the result was not published, because {broken}")
        outcome, message = harvest.make_current()
    yield dg.MaterializeResult(metadata={"outcome": outcome, "message": message})


SITE_ASSETS = [pages, gold, templates, wrappers, extractions, snapshots]
