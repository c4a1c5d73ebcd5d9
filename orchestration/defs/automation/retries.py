"""How long work waits after it has failed.

Failures are counted in Dagster's runs, since a run can fail before it stores anything in the home.
"""

from collections.abc import Iterable, Iterator
from datetime import UTC, datetime, timedelta
from itertools import islice, takewhile

import dagster as dg

from orchestration.settings.schedules import next_time

# The wait after one failure, after two in a row, and so on.
WAITS = [timedelta(minutes=minutes) for minutes in (5, 15, 45, 135, 405, 1215, 1440)]
# The longest wait once the work's next scheduled time has come.
WAIT_WHEN_SCHEDULED = timedelta(minutes=45)
RUNS_PER_QUERY = 20
FAILED = (dg.DagsterRunStatus.FAILURE, dg.DagsterRunStatus.CANCELED)


def must_wait(runs: Iterable[dg.RunRecord], cron: str | None, now: datetime) -> bool:
    """Whether it is too early for another try. `runs` are the earlier tries, newest first."""
    failures = takewhile(lambda record: record.dagster_run.status in FAILED, runs)
    if not (counted := list(islice(failures, len(WAITS)))):
        return False
    failed_at = counted[0].update_timestamp.astimezone(UTC).replace(tzinfo=None)
    wait = WAITS[len(counted) - 1]
    if cron and next_time(cron, failed_at) <= now:
        wait = min(wait, WAIT_WHEN_SCHEDULED)
    return now < failed_at + wait


def newest_runs(instance: dg.DagsterInstance, which: dg.RunsFilter) -> Iterator[dg.RunRecord]:
    """Reads them page by page, as far as the caller goes."""
    cursor = None
    while page := instance.get_run_records(which, limit=RUNS_PER_QUERY, cursor=cursor):
        yield from page
        cursor = page[-1].dagster_run.run_id
