"""The sensors: all that the daemon does between the times of the schedules."""

import hashlib

import dagster as dg

from orchestration.defs.assets.health_checks import EVALUATORS
from orchestration.defs.assets.site import GROUP
from orchestration.defs.assets.tables.dbt import BRIEF_TAG
from orchestration.defs.automation.launching import request_runs
from orchestration.defs.automation.retries import FAILED, must_wait, newest_runs
from orchestration.defs.jobs import compare_job, harvest_job, publish_job, store_site_job
from orchestration.defs.partitions import PARTITIONS_NAME, follow_settings, site_of
from orchestration.defs.probe_job import probe_job
from orchestration.defs.run_history import fail_killed_runs, unfinished_runs
from warehouse.home import Home
from warehouse.releases import Release
from warehouse.store.sites import SiteStore, utc_now

SECONDS = 15
# A site's schedule names minutes, so looking more often would find nothing new.
MINUTE = 60
# Publishing has no schedule, but should not wait for hours after a failure.
ALWAYS_SCHEDULED = "* * * * *"
RUNNING = dg.DefaultSensorStatus.RUNNING


@dg.sensor(minimum_interval_seconds=SECONDS, default_status=RUNNING)
def sites_from_settings(
    context: dg.SensorEvaluationContext, home: dg.ResourceParam[Home]
) -> dg.SensorResult:
    """Keeps one partition for each site in the settings."""
    return follow_settings(context, home, PARTITIONS_NAME)


@dg.sensor(job=harvest_job, minimum_interval_seconds=MINUTE, default_status=RUNNING)
def due_harvests(
    context: dg.SensorEvaluationContext, home: dg.ResourceParam[Home]
) -> list[dg.RunRequest] | dg.SkipReason:
    """Harvests new sites, retries failures, and makes up for times that a schedule missed."""
    return request_runs(context, home, ["harvest", "refresh"])


# By name, or Dagster would copy the sensor and print a warning about its own arguments.
@dg.sensor(job_name=probe_job.name, minimum_interval_seconds=MINUTE, default_status=RUNNING)
def due_probes(
    context: dg.SensorEvaluationContext, home: dg.ResourceParam[Home]
) -> list[dg.RunRequest] | dg.SkipReason:
    """Retries failed probes, and makes up for times that a schedule missed."""
    return request_runs(context, home, ["probe"])


@dg.sensor(job=harvest_job, minimum_interval_seconds=SECONDS, default_status=RUNNING)
def repair_changed_sites(
    context: dg.SensorEvaluationContext, home: dg.ResourceParam[Home]
) -> list[dg.RunRequest] | dg.SkipReason:
    """Harvests a site, once, when a probe has found it redesigned or moved."""
    return request_runs(context, home, ["repair"])


@dg.sensor(job=publish_job, minimum_interval_seconds=SECONDS, default_status=RUNNING)
def publish_leftovers(
    context: dg.SensorEvaluationContext, home: dg.ResourceParam[Home]
) -> dg.RunRequest | dg.SkipReason:
    """Publishes what a run stored but did not publish: a failed harvest never reaches dbt."""
    # In this order, a run that ends meanwhile is either still busy or already published.
    stored = {store.site: store.pointer.revision for store in SiteStore.all(home)}
    runs = unfinished_runs(context.instance)
    release = Release.current(home)
    if {run.job_name for run in runs} & {publish_job.name, compare_job.name, store_site_job.name}:
        return dg.SkipReason("A run that is under way will be published.")
    busy = set(map(site_of, runs))
    published = release.revisions if release else {}
    is_published = all(s in busy or revision == published.get(s) for s, revision in stored.items())
    if is_published and not _are_tables_shown_wrong(context.instance):
        return dg.SkipReason("Nothing is left to publish.")
    tries = newest_runs(context.instance, dg.RunsFilter(job_name=publish_job.name))
    if must_wait(tries, ALWAYS_SCHEDULED, utc_now()):
        return dg.SkipReason("The last publish failed, so the next one waits.")
    return dg.RunRequest()


def _are_tables_shown_wrong(instance: dg.DagsterInstance) -> bool:
    """As out of date after a brief publish, or as failed after a site failed in their run."""
    published = instance.get_run_records(dg.RunsFilter(job_name=publish_job.name), 1)
    if published and BRIEF_TAG in published[0].dagster_run.tags:
        return True
    failed = instance.get_run_records(dg.RunsFilter(statuses=FAILED), 1)
    if not failed or (published and published[0].storage_id >= failed[0].storage_id):
        return False
    run = failed[0].dagster_run
    return bool(site_of(run)) and any(key.path[0] != GROUP for key in run.asset_selection or ())


@dg.sensor(minimum_interval_seconds=SECONDS, default_status=RUNNING)
def check_health(
    context: dg.SensorEvaluationContext, home: dg.ResourceParam[Home]
) -> dg.SensorResult:
    """Reports the checks that cover all sites whenever they change, which needs no run."""
    events = [_evaluation(key, evaluate(home)) for key, evaluate in EVALUATORS.items()]
    # The UI hides a result that is older than its asset's last materialization.
    materializations = [
        last.storage_id
        for key in EVALUATORS
        for last in context.instance.fetch_materializations(key.asset_key, limit=1).records
    ]
    # And it shows the checks that a failed run never reached as failed.
    failed = context.instance.get_run_ids(dg.RunsFilter(statuses=FAILED), limit=1)
    state = f"{dg.serialize_value(events)} {materializations} {failed}"
    digest = hashlib.sha256(state.encode()).hexdigest()
    return dg.SensorResult(asset_events=[] if digest == context.cursor else events, cursor=digest)


def _evaluation(key: dg.AssetCheckKey, result: dg.AssetCheckResult) -> dg.AssetCheckEvaluation:
    return dg.AssetCheckEvaluation(
        key.asset_key,
        key.name,
        result.passed,
        result.metadata,
        severity=result.severity,
        description=result.description,
    )


@dg.sensor(minimum_interval_seconds=MINUTE, default_status=RUNNING)
def clear_killed_runs(context: dg.SensorEvaluationContext) -> dg.SkipReason:
    """Marks a run as failed when its process is gone, so that its site is harvested again."""
    killed = fail_killed_runs(context.instance)
    return dg.SkipReason(f"Marked as failed: {', '.join(killed)}" if killed else "None was killed.")


SENSORS = [
    sites_from_settings,
    due_harvests,
    due_probes,
    repair_changed_sites,
    publish_leftovers,
    check_health,
    clear_killed_runs,
]
