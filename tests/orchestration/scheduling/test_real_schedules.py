"""Dagster's own scheduler, and the sensor beside it, through eight days of a clock that is set."""

import logging
from datetime import UTC, datetime, timedelta

import dagster as dg
import pytest
from dagster._core.remote_origin import InProcessCodeLocationOrigin
from dagster._core.test_utils import create_test_daemon_workspace_context, freeze_time
from dagster._core.types.loadable_target_origin import LoadableTargetOrigin
from dagster._core.workspace.load_target import InProcessWorkspaceLoadTarget
from dagster._scheduler.scheduler import launch_scheduled_runs

from orchestration.defs import build_definitions
from orchestration.defs.automation.sensors import due_harvests
from orchestration.runner.instance import open_instance
from orchestration.settings.file import settings_file
from warehouse.home import HOME_VARIABLE
from warehouse.store.sites import SiteStore

SETTINGS = """
[sites."daily.example"]
source = "https://daily.example/"
schedule = "0 3 * * *"
probe_schedule = "off"

[sites.weekly]
source = "https://weekly.example/"
schedule = "30 2 * * wed"
probe_schedule = "off"
"""
CLOCKS = (
    "warehouse.store.sites",
    *(f"orchestration.defs.automation.{m}" for m in ("launching", "schedules")),
)


def at(day, hour, minute=0, second=0):
    """The first is a Monday."""
    return datetime(2021, 3, day, hour, minute, second)


class Daemon:
    def __init__(self, home, instance, workspace):
        self.home, self.instance, self.workspace = home, instance, workspace
        self.repository = build_definitions(home).get_repository_def()
        self.now = at(1, 12)

    def tick(self, now):
        """Gives who launched what. Each launched harvest ends at once."""
        self.now = now
        with freeze_time(now.replace(tzinfo=UTC)):
            log = logging.getLogger(__name__)
            list(launch_scheduled_runs(self.workspace, log, now.replace(tzinfo=UTC), {}))
        queued = self.instance.get_runs(dg.RunsFilter(statuses=[dg.DagsterRunStatus.QUEUED]))
        launched = {r.tags["dagster/partition"]: r.tags["dagster/schedule_name"] for r in queued}
        for run in queued:
            self.instance.delete_run(run.run_id)
        # As if both had looked at the same moment, before either's run existed.
        context = dg.build_sensor_context(self.instance, repository_def=self.repository)
        if isinstance(requests := due_harvests(context, home=self.home), list):
            assert not launched.keys() & {request.partition_key for request in requests}
            launched |= {request.partition_key: "due_harvests" for request in requests}
        for site in launched:
            with SiteStore(self.home, site).writing() as store:
                store.finish_harvest("complete", None)
        return launched

    def switch_off(self, name):
        (location,) = self.workspace.create_request_context().code_locations
        (repository,) = location.get_repositories().values()
        if repository.has_schedule(name):
            found = repository.get_schedule(name)
            self.instance.stop_schedule(found.get_remote_origin_id(), found.selector_id, found)
        else:
            found = repository.get_sensor(name)
            self.instance.stop_sensor(found.get_remote_origin_id(), found.selector_id, found)


@pytest.fixture
def daemon(home, monkeypatch):
    settings_file(home).write_text(SETTINGS)
    monkeypatch.setenv(HOME_VARIABLE, str(home.root))
    code = LoadableTargetOrigin(module_name="orchestration.definitions", attribute="definitions")
    target = InProcessWorkspaceLoadTarget(InProcessCodeLocationOrigin(code, location_name="winnow"))
    with (
        open_instance(home, ["daily.example", "weekly"]) as instance,
        create_test_daemon_workspace_context(target, instance) as workspace,
    ):
        daemon = Daemon(home, instance, workspace)
        for module in CLOCKS:
            monkeypatch.setattr(f"{module}.utc_now", lambda: daemon.now)
        assert daemon.tick(at(1, 12)) == {"daily.example": "due_harvests", "weekly": "due_harvests"}
        yield daemon


def test_a_daily_and_a_weekly_schedule_each_fire_when_due_and_not_before(daemon):
    days = range(2, 11)
    times = [at(day, *time) for day in days for time in ((2, 30), (3, 0))]
    offsets = [timedelta(seconds=seconds) for seconds in (-1, 0, 90)]
    fired = {time + offset: daemon.tick(time + offset) for time in times for offset in offsets}
    assert {time: launched for time, launched in fired.items() if launched} == {
        **{at(day, 3): {"daily.example": "daily_example_harvest"} for day in days},
        **{at(day, 2, 30): {"weekly": "weekly_harvest"} for day in (3, 10)},
    }


def test_missed_times_are_made_up_for_once_unless_that_is_switched_off(daemon):
    assert daemon.tick(at(5, 12)) == {"daily.example": "due_harvests", "weekly": "due_harvests"}
    assert daemon.tick(at(5, 13)) == {}
    daemon.switch_off("daily_example_harvest")
    assert [daemon.tick(at(6, 3)), daemon.tick(at(6, 4))] == [{}, {}]
    daemon.switch_off("due_harvests")
    assert daemon.tick(at(10, 2, 30)) == {}
