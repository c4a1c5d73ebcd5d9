"""Turning the work that is due into runs.

A site's schedule launches its work on time. The sensors launch it at any other time: the first
harvest, a retry, and what was missed or had to wait.
"""

import logging
from collections.abc import Collection, Mapping
from dataclasses import replace
from datetime import datetime, timedelta
from typing import Any

import dagster as dg

from orchestration.defs.automation.retries import must_wait, newest_runs
from orchestration.defs.partitions import PARTITION_TAG, PARTITIONS_NAME, site_of
from orchestration.defs.probe_job import probe_job
from orchestration.defs.run_history import unfinished_runs
from orchestration.harvest.hosts import hosts_of, sites_with_free_hosts
from orchestration.messages.failures import describe_failure
from orchestration.scheduling.due import Work, due_work
from orchestration.scheduling.timetable import SCHEDULED, Scheduled, Timetable, schedule_names
from orchestration.settings import load_settings
from orchestration.settings.schedules import next_time
from warehouse.home import Home
from warehouse.store.sites import SiteStore, utc_now

WORK_TAG = "winnow/work"
# Short and urgent runs leave the queue before the long ones.
PRIORITIES: dict[Work, int] = {"probe": 2, "repair": 1, "refresh": 1, "harvest": 0}
SENSOR_OF: dict[Scheduled, str] = {
    "harvest": "due_harvests",
    "refresh": "due_harvests",
    "probe": "due_probes",
}
# A schedule acts for this long after its time. The sensors keep clear of that by the margin, so
# that no work is launched twice.
ON_TIME = timedelta(seconds=45)
MARGIN = timedelta(seconds=15)


def plan_runs(
    home: Home,
    instance: dg.DagsterInstance,
    now: datetime,
    log: logging.Logger,
    around: str | None = None,
) -> dict[str, Work]:
    """What to launch now: at most one run per site.

    Every sensor and schedule takes its share of this one plan, so no two pick the same site.
    `around` limits it to that site and those that share a host with it.
    """
    sites = load_settings(home).sites
    names, off = schedule_names(sites), switched_off(instance)
    hosts = {site: hosts_of(settings.source) for site, settings in sites.items()}
    if around is not None:
        own = hosts.get(around, set())
        sites = {site: sites[site] for site in sites if site == around or hosts[site] & own}
    busy = set(map(site_of, unfinished_runs(instance)))
    partitions = set(instance.get_dynamic_partitions(PARTITIONS_NAME))
    due: dict[str, Work] = {}
    for site, settings in sites.items():
        if site in busy or site not in partitions:
            continue
        try:
            paused = {str(work): None for work in SCHEDULED if names[site, work] in off}
            timetable = replace(Timetable.of(settings), **paused)
            if work := next_work(instance, SiteStore(home, site), timetable, now):
                due[site] = work
        except Exception as error:  # one bad site never stops the rest
            log.error("%s: %s", site, describe_failure(error))
    longest_waiting = sorted(due, key=lambda site: (_last_run_number(instance, site), site))
    waiting = {site: hosts[site] for site in longest_waiting}
    running = (hosts[site] for site in hosts if site in busy)
    return {site: due[site] for site in sites_with_free_hosts(waiting, running)}


def switched_off(instance: dg.DagsterInstance) -> set[str]:
    """The names of the schedules and sensors that the user has stopped."""
    states = instance.all_instigator_state() if instance.schedule_storage else []
    return {state.name for state in states if not state.is_running}


def next_work(
    instance: dg.DagsterInstance, store: SiteStore, timetable: Timetable, now: datetime
) -> Work | None:
    """The most urgent work that is due, and is not waiting after a failure."""
    for work in due_work(store, timetable, now):
        kind: Scheduled = "harvest" if work == "repair" else work
        runs = newest_runs(instance, _runs_of(store.site))
        tries = (record for record in runs if _kind_of(record.dagster_run) == kind)
        if not must_wait(tries, timetable.crons().get(kind), now):
            return work
    return None


def _runs_of(site: str) -> dg.RunsFilter:
    return dg.RunsFilter(tags={PARTITION_TAG: site})


def _last_run_number(instance: dg.DagsterInstance, site: str) -> int:
    last = instance.get_run_records(_runs_of(site), limit=1)
    return last[0].storage_id if last else 0


def _kind_of(run: dg.DagsterRun) -> Work | None:
    """Goes by the run's config, since runs from the UI and the command line have no `WORK_TAG`."""
    if run.job_name == probe_job.name:
        return "probe"
    run_config: Mapping[str, Any] = run.run_config
    config = run_config.get("resources", {}).get("harvest", {}).get("config", {})
    if config.get("no_crawl"):
        return None
    return "refresh" if config.get("refresh") else "harvest"


def request_runs(
    context: dg.SensorEvaluationContext, home: Home, kinds: Collection[Work]
) -> list[dg.RunRequest] | dg.SkipReason:
    now = utc_now()
    plan = plan_runs(home, context.instance, now, context.log)
    due = [(site, work) for site, work in plan.items() if work in kinds]
    left = _left_to_schedules(context, home, now) if due else set()
    requests = [run_request(*one) for one in due if one not in left]
    return requests or dg.SkipReason(f"No {' or '.join(kinds)} is waiting to be launched.")


def run_request(site: str, work: Work) -> dg.RunRequest:
    refreshing = {"resources": {"harvest": {"config": {"refresh": True}}}}
    return dg.RunRequest(
        partition_key=site,
        run_config=refreshing if work == "refresh" else None,
        tags={WORK_TAG: work, "dagster/priority": str(PRIORITIES[work])},
    )


def _left_to_schedules(
    context: dg.SensorEvaluationContext, home: Home, now: datetime
) -> set[tuple[str, Scheduled]]:
    schedules = context.repository_def.schedule_defs if context.repository_def else []
    ticking = {s.name for s in schedules if _is_near(str(s.cron_schedule), now)}
    names = schedule_names(load_settings(home).sites)
    return {key for key, name in names.items() if name in ticking}


def _is_near(cron: str, now: datetime) -> bool:
    return next_time(cron, now - ON_TIME - MARGIN) <= now + MARGIN
