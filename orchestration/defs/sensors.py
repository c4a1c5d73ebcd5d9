"""What the daemon does by itself."""

import dagster as dg

from orchestration.defs.jobs import publish_job
from orchestration.defs.partitions import PARTITION_TAG, PARTITIONS_NAME, site_partitions
from orchestration.settings import load_settings
from warehouse.home import Home


@dg.sensor(minimum_interval_seconds=15, default_status=dg.DefaultSensorStatus.RUNNING)
def sites_from_settings(
    context: dg.SensorEvaluationContext, home: dg.ResourceParam[Home]
) -> dg.SensorResult:
    """Keeps one partition for each site in the settings."""
    # Partitions first: a harvest adds its site to the settings before it adds the partition.
    known = set(context.instance.get_dynamic_partitions(PARTITIONS_NAME))
    listed = set(load_settings(home).sites)
    return dg.SensorResult(
        dynamic_partitions_requests=[
            site_partitions.build_add_request(sorted(listed - known)),
            site_partitions.build_delete_request(sorted(known - listed)),
        ]
    )


@dg.run_status_sensor(
    run_status=dg.DagsterRunStatus.FAILURE,
    request_job=publish_job,
    minimum_interval_seconds=15,
    default_status=dg.DefaultSensorStatus.RUNNING,
)
def publish_failed_harvests(context: dg.RunStatusSensorContext) -> dg.RunRequest | dg.SkipReason:
    """A failed harvest never reaches dbt, yet it belongs in `harvests` and `fetches`."""
    if PARTITION_TAG not in context.dagster_run.tags:
        return dg.SkipReason("The run was not a harvest.")
    return dg.RunRequest(run_key=context.dagster_run.run_id)
