"""One partition per site."""

import json

import dagster as dg

from orchestration.settings import load_settings
from warehouse.home import Home

PARTITIONS_NAME = "sites"
PARTITION_TAG = "dagster/partition"
# On a run of `add_site`, which has no partition.
ADDED_TAG = "winnow/site"

site_partitions = dg.DynamicPartitionsDefinition(name=PARTITIONS_NAME)


def site_of(run: dg.DagsterRun) -> str | None:
    return run.tags.get(PARTITION_TAG) or run.tags.get(ADDED_TAG)


def follow_settings(context: dg.SensorEvaluationContext, home: Home, name: str) -> dg.SensorResult:
    """Gives each site of the settings a partition, and takes it from each that has left them.

    One that the user made in the UI stays, since it may be waiting for its address.
    """
    partitions = dg.DynamicPartitionsDefinition(name=name)
    # Partitions first: a harvest adds its site to the settings before it adds the partition.
    known = set(context.instance.get_dynamic_partitions(name))
    listed = set(load_settings(home).sites)
    before = set(json.loads(context.cursor or "[]"))
    gone = [s for s in sorted(known - listed) if s in before or _has_run(context.instance, s)]
    return dg.SensorResult(
        dynamic_partitions_requests=[
            partitions.build_add_request(sorted(listed - known)),
            partitions.build_delete_request(gone),
        ],
        cursor=json.dumps(sorted(listed)),
    )


def _has_run(instance: dg.DagsterInstance, site: str) -> bool:
    good = dg.RunsFilter(tags={PARTITION_TAG: site}, statuses=[dg.DagsterRunStatus.SUCCESS])
    return bool(instance.get_run_ids(good, limit=1))
