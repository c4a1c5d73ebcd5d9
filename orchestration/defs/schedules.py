"""They tick each minute and read the sites' own schedules, which can so change with no restart."""

import dagster as dg

from orchestration.defs.jobs import harvest_job
from orchestration.defs.launching import request_runs
from orchestration.defs.probe_job import probe_job
from warehouse.home import Home

EACH_MINUTE = "* * * * *"
RUNNING = dg.DefaultScheduleStatus.RUNNING


@dg.schedule(cron_schedule=EACH_MINUTE, job=harvest_job, default_status=RUNNING)
def due_harvests(
    context: dg.ScheduleEvaluationContext, home: dg.ResourceParam[Home]
) -> list[dg.RunRequest] | dg.SkipReason:
    """Harvests each site whose `schedule` or `refresh_schedule` is due, and retries failures."""
    return request_runs(context, home, ["harvest", "refresh"])


@dg.schedule(cron_schedule=EACH_MINUTE, job=probe_job, default_status=RUNNING)
def due_probes(
    context: dg.ScheduleEvaluationContext, home: dg.ResourceParam[Home]
) -> list[dg.RunRequest] | dg.SkipReason:
    """Probes each site whose `probe_schedule` is due."""
    return request_runs(context, home, ["probe"])


SCHEDULES = [due_harvests, due_probes]
