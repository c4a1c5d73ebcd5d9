"""Each site's timetable as Dagster's schedules, which launch its work on time."""

from collections.abc import Iterator, Mapping
from contextlib import suppress
from datetime import UTC

import dagster as dg

from orchestration.defs.automation.launching import (
    ON_TIME,
    SENSOR_OF,
    plan_runs,
    run_request,
    switched_off,
)
from orchestration.defs.jobs import harvest_job
from orchestration.defs.probe_job import probe_job
from orchestration.scheduling.timetable import Scheduled, Timetable, schedule_names
from orchestration.settings import SiteSettings
from orchestration.settings.schedules import plain_cron
from warehouse.home import Home
from warehouse.store.sites import utc_now

_ABOUT: dict[Scheduled, str] = {
    "harvest": "Harvests the whole site.",
    "refresh": "Fetches the site's known objects again.",
    "probe": "Tests on a few pages whether the site's wrapper still fits.",
}


def site_schedules(sites: Mapping[str, SiteSettings]) -> Iterator[dg.ScheduleDefinition]:
    names = schedule_names(sites)
    for site, settings in sites.items():
        for work, cron in Timetable.of(settings).crons().items():
            # Work on a cron that Dagster cannot read is launched by its sensor.
            with suppress(dg.DagsterInvalidDefinitionError):
                yield _schedule(names[site, work], site, work, plain_cron(cron))


def _schedule(name: str, site: str, work: Scheduled, cron: str) -> dg.ScheduleDefinition:
    @dg.schedule(
        name=name,
        cron_schedule=cron,
        execution_timezone="UTC",
        job_name=(probe_job if work == "probe" else harvest_job).name,
        description=f"{_ABOUT[work]} Its times are set in winnow.toml.",
        metadata={"site": site},
        default_status=dg.DefaultScheduleStatus.RUNNING,
    )
    def launch(
        context: dg.ScheduleEvaluationContext, home: dg.ResourceParam[Home]
    ) -> dg.RunRequest | dg.SkipReason:
        time = context.scheduled_execution_time.astimezone(UTC).replace(tzinfo=None)
        now, sensor = max(time, utc_now()), SENSOR_OF[work]  # the UI can preview a later time
        if sensor in switched_off(context.instance):
            return dg.SkipReason(f"Paused, since the sensor {sensor} is switched off.")
        if now - time > ON_TIME:
            return dg.SkipReason(f"Its time has passed, so the sensor {sensor} catches up.")
        if plan_runs(home, context.instance, now, context.log, around=site).get(site) != work:
            return dg.SkipReason(
                f"It is done already, or has to wait: then the sensor {sensor} launches it."
            )
        return run_request(site, work)

    return launch
