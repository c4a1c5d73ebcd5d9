"""What is due, and when. No site here is ever fetched."""

import logging
import os
import subprocess
import sys
from datetime import datetime, timedelta

import dagster as dg
import pytest
from dagster._core.events import EngineEventData
from dagster._core.test_utils import create_run_for_test

from orchestration.defs.assets.tables.dbt import BRIEF_TAG
from orchestration.defs.automation.launching import next_work, plan_runs, request_runs
from orchestration.defs.automation.retries import RUNS_PER_QUERY
from orchestration.defs.automation.sensors import (
    check_health,
    publish_leftovers,
    repair_changed_sites,
)
from orchestration.defs.run_history import fail_killed_runs
from orchestration.messages.failures import SettingsError
from orchestration.scheduling.health import consistency_of, fit_of, freshness_of
from orchestration.scheduling.timetable import Timetable
from orchestration.settings import load_settings
from orchestration.settings.file import settings_file
from warehouse.home import Home
from warehouse.store.acceptance import INCONSISTENT
from warehouse.store.pointer import Snapshot
from warehouse.store.probes import Probe, save_probe
from warehouse.store.sites import SiteStore, utc_now

DAILY = Timetable("0 3 * * *", "0 9,15,21 * * *", None)
LOG = logging.getLogger(__name__)
Status = dg.DagsterRunStatus


def at(day, hour, minute=0):
    return datetime(2021, 3, day, hour, minute)


@pytest.fixture
def home(tmp_path):
    return Home.at(tmp_path / "home").create()


@pytest.fixture
def instance():
    with dg.DagsterInstance.ephemeral() as instance:
        instance.add_dynamic_partitions("sites", ["a", "b", "c"])
        yield instance


class Site:
    """Stores the records that harvests and probes leave, at chosen times."""

    def __init__(self, home, instance):
        self.store, self.instance = SiteStore(home, "a"), instance

    def run(self, time, succeeds, kind="full", job="harvest"):
        flags = {"refresh": kind == "refresh", "no_crawl": kind == "stored"}
        config = {"resources": {"harvest": {"config": flags}}}
        status = Status.SUCCESS if succeeds else Status.FAILURE
        run = add_run(self.instance, "a", status, job, run_config=config)
        with self.instance.run_storage.connect() as db:
            db.exec_driver_sql(
                "update runs set update_timestamp = ? where run_id = ?", (str(time), run.run_id)
            )

    def harvest(self, time, ending="complete", kind="full", wrapper="first"):
        with pytest.MonkeyPatch.context() as patch, self.store.writing() as store:
            patch.setattr("warehouse.store.sites.utc_now", lambda: time)
            store._switch(open_harvest=store.ongoing_harvest().model_copy(update={"kind": kind}))
            store.set_latest(Snapshot(files={"wrapper": [wrapper]}))
            if ending == "complete":
                store.finish_harvest("complete", None, store.pointer.latest)
            else:
                store.finish_harvest("failed", "why", is_held_back=ending == "held back")
        self.run(time, ending == "complete", kind)

    def probe(self, time, verdict="fits", since=None):
        found = {"verdict": verdict, "reason": "why", "changed_since": since}
        save_probe(self.store, Probe(number=0, probed_at=time, wrapper="first", **found))
        self.run(time, True, job="probe")

    def due(self, now, timetable=DAILY):
        return next_work(self.instance, self.store, timetable, now)


@pytest.fixture
def site(home, instance):
    site = Site(home, instance)
    site.harvest(at(1, 4))
    return site


def write_sites(home, extra="", **hosts):
    tables = (f'[sites.{s}]\nsource = "https://{h}.example/"\n{extra}\n' for s, h in hosts.items())
    settings_file(home).write_text("".join(tables))


def add_run(instance, site, status, job="harvest", **more):
    tags = {"dagster/partition": site} if site else {}
    return create_run_for_test(instance, job_name=job, status=status, tags=tags, **more)


@pytest.mark.parametrize(
    "cron", ["daily", "", "61 * * * *", "* * * *", "* * * * * *", "R 3 * * *", "0 0 31 2 *"]
)
def test_a_bad_schedule_is_refused_by_name(home, cron):
    write_sites(home, f'probe_schedule = "{cron}"', a="a")
    with pytest.raises(SettingsError, match=r"sites\.a\.probe_schedule: .*(in UTC|never comes)"):
        load_settings(home)


@pytest.mark.parametrize(
    ("source", "extra", "expected"),
    [
        ("https://a.example/", "", DAILY),
        ("urls.txt", "", DAILY),
        ("a.warc", "", Timetable(None, None, None)),
        ("a.warc", 'schedule = "@weekly"', Timetable("@weekly", None, None)),
        ("https://a.example/", 'schedule = "Off"', Timetable(None, None, None)),
        (
            "https://a.example/",
            'schedule = "off"\nprobe_schedule = "0 1 * * mon"\nrefresh_schedule = "@hourly"',
            Timetable(None, "0 1 * * mon", "@hourly"),
        ),
    ],
)
def test_only_live_sites_have_schedules_by_default(home, source, extra, expected):
    (home.root / "a.warc").touch()
    (home.root / "urls.txt").write_text("https://a.example/1\n")
    settings_file(home).write_text(f'[sites.a]\nsource = "{source}"\n{extra}')
    assert Timetable.of(load_settings(home).sites["a"]) == expected


def test_a_day_has_probes_between_its_harvests(site):
    assert [site.due(at(1, 8, 59)), site.due(at(1, 9))] == [None, "probe"]
    site.probe(at(1, 21, 1))
    assert [site.due(at(2, 2, 59)), site.due(at(2, 3))] == [None, "harvest"]


def test_a_week_asleep_is_made_up_for_once(site):
    assert site.due(at(8, 12)) == "harvest"
    site.harvest(at(8, 12, 30))
    assert site.due(at(8, 12, 31)) is None


def test_only_a_full_harvest_counts_as_one(site):
    hourly = Timetable(DAILY.harvest, None, "0 * * * *")
    assert [site.due(at(1, 4, 59), hourly), site.due(at(1, 5), hourly)] == [None, "refresh"]
    site.harvest(at(1, 5, 1), kind="refresh")
    assert site.due(at(1, 5, 2), hourly) is None
    for kind in ("refresh", "stored"):
        site.harvest(at(2, 3, 1), kind=kind)
    assert site.due(at(2, 3, 2), hourly) == "harvest"


def test_failures_are_retried_ever_later_but_never_after_the_next_scheduled_time(site):
    timetable, now = Timetable(DAILY.harvest, None, None), at(2, 3)
    for minutes in (5, 15, 45, 135, 405, 24 * 60 - 605):
        site.harvest(now, "failed")
        now += timedelta(minutes=minutes)
        assert site.due(now - timedelta(seconds=1), timetable) is None
        assert site.due(now, timetable) == "harvest"


def test_a_failing_harvest_neither_stops_probes_nor_is_hurried_by_them(site):
    for hour in (3, 4, 5, 8):
        site.harvest(at(2, hour), "failed")
    assert site.due(at(2, 9)) == "probe"
    for _ in range(RUNS_PER_QUERY):
        site.probe(at(2, 9, 1))
    site.harvest(at(2, 9, 2), kind="stored")
    assert [site.due(at(2, 10, 14)), site.due(at(2, 10, 15))] == [None, "harvest"]


def test_a_scheduled_time_cuts_a_long_wait_to_45_minutes(site):
    hourly = Timetable(None, None, "0 * * * *")
    for minute in (10, 20, 30, 40):
        site.harvest(at(1, 5, minute), "failed", kind="refresh")
    assert [site.due(at(1, 6, minute), hourly) for minute in (24, 25)] == [None, "refresh"]


def test_a_held_back_harvest_waits_for_its_schedule(site):
    site.harvest(at(2, 3), "held back")
    site.probe(at(2, 21), "redesigned", since=at(2, 9))
    assert [site.due(at(2, 23)), site.due(at(3, 3))] == [None, "harvest"]
    assert not fit_of(site.store).passed


@pytest.mark.parametrize("ending", ["complete", "held back"])
def test_a_change_gets_one_harvest_even_if_probes_still_see_it(site, ending):
    site.probe(at(1, 9), "redesigned", since=at(1, 9))
    assert (site.due(at(1, 9)), fit_of(site.store).passed) == ("repair", False)
    site.harvest(at(1, 9, 5), ending)
    assert (site.due(at(1, 10)), fit_of(site.store).passed) == (None, ending == "complete")
    site.probe(at(1, 15), "redesigned", since=at(1, 9))
    assert (site.due(at(1, 15)), fit_of(site.store).passed) == (None, False)


def test_a_failed_repair_is_retried_until_any_run_has_relearned(site):
    only_probes = Timetable(None, DAILY.probe, None)
    site.probe(at(1, 9), "moved", since=at(1, 9))
    site.harvest(at(1, 9, 1), "failed")
    assert [site.due(at(1, 9, minute), only_probes) for minute in (5, 6)] == [None, "repair"]
    site.harvest(at(1, 9, 7), kind="refresh", wrapper="second")
    assert site.due(at(1, 9, 8), only_probes) is None


def test_a_site_is_stale_at_its_second_missed_harvest(site):
    site.harvest(at(2, 3), "failed")
    site.harvest(at(2, 4), kind="stored")
    assert freshness_of(site.store, DAILY, at(3, 2, 59))[:2] == (
        True,
        "harvested at 2021-03-01 04:00 UTC, and next due at 2021-03-02 03:00 UTC",
    )
    assert freshness_of(site.store, DAILY, at(3, 3))[:2] == (
        False,
        "stale since the harvest at 2021-03-01 04:00 UTC",
    )
    assert freshness_of(site.store, Timetable(None, None, None), at(30, 3)).passed


def test_freshness_turns_red_with_no_run(home, site, instance, monkeypatch):
    write_sites(home, a="a", b="b")
    cursor, seen = None, []
    for now in (at(1, 5), at(2, 5), at(3, 5)):
        monkeypatch.setattr("orchestration.defs.assets.health_checks.utc_now", lambda now=now: now)
        result = check_health(dg.build_sensor_context(instance, cursor=cursor), home=home)
        cursor = result.cursor
        seen.append({event.check_name: event.passed for event in result.asset_events})
    passing = dict.fromkeys(["fits_the_site", "is_fresh", "is_plausible", "is_consistent"], True)
    assert seen == [passing, {}, passing | {"is_fresh": False}]


def test_the_checks_are_reported_again_after_a_materialization_or_a_failed_run(home, instance):
    cursor = check_health(dg.build_sensor_context(instance), home=home).cursor
    instance.report_runless_asset_event(dg.AssetMaterialization(["site", "wrappers"]))
    after_one = check_health(dg.build_sensor_context(instance, cursor=cursor), home=home)
    add_run(instance, "a", Status.FAILURE)
    after_both = check_health(dg.build_sensor_context(instance, cursor=after_one.cursor), home=home)
    assert len(after_one.asset_events) == len(after_both.asset_events) == 4


def test_a_blocked_site_does_not_pass_for_fitting_until_it_is_seen_again(site):
    site.probe(at(1, 9), "blocked")
    assert fit_of(site.store) == (False, "blocked at 2021-03-01 09:00 UTC: why", True)
    site.probe(at(1, 15))
    assert fit_of(site.store).passed
    site.harvest(at(2, 3), "failed")
    assert fit_of(site.store).reason.endswith("the harvest at 2021-03-02 03:00 UTC failed: why")
    assert not fit_of(site.store).passed
    site.harvest(at(2, 4))
    assert fit_of(site.store).passed


def test_a_refused_result_fails_its_check_until_the_next_harvest(site):
    with site.store.writing() as store:
        store.finish_harvest("failed", f"{INCONSISTENT} two objects have the same URL")
    assert not consistency_of(site.store).passed
    site.harvest(at(2, 4))
    assert consistency_of(site.store).passed


def test_a_repair_is_launched_in_place_of_a_refresh(home, site, instance):
    write_sites(home, 'schedule = "off"\nrefresh_schedule = "@hourly"', a="a")
    context = dg.build_sensor_context(instance)
    (refresh,) = request_runs(context, home, ["refresh"])
    assert refresh.run_config == {"resources": {"harvest": {"config": {"refresh": True}}}}
    assert isinstance(repair_changed_sites(context, home=home), dg.SkipReason)
    site.probe(at(1, 9), "redesigned", since=at(1, 9))
    (repair,) = repair_changed_sites(context, home=home)
    assert (repair.partition_key, repair.run_config) == ("a", {})
    assert isinstance(request_runs(context, home, ["refresh"]), dg.SkipReason)


def test_no_site_or_host_gets_a_second_run(home, instance):
    write_sites(home, a="one", b="one", c="other", unknown_to_dagster="new")
    assert plan_runs(home, instance, utc_now(), LOG) == {"a": "harvest", "c": "harvest"}
    run = add_run(instance, "a", Status.STARTED)
    assert plan_runs(home, instance, utc_now(), LOG) == {"c": "harvest"}
    instance.report_run_failed(run)
    assert plan_runs(home, instance, utc_now() + timedelta(hours=1), LOG).keys() == {"b", "c"}


def test_a_run_that_fails_before_it_stores_anything_backs_off_too(home, instance):
    write_sites(home, 'schedule = "@yearly"', a="a")
    for minutes in (5, 15, 45):
        instance.report_run_failed(add_run(instance, "a", Status.STARTED))
        assert not plan_runs(home, instance, utc_now() + timedelta(minutes=minutes - 2), LOG)
        assert plan_runs(home, instance, utc_now() + timedelta(minutes=minutes + 1), LOG)


def test_a_damaged_site_stops_no_other(home, site, instance, caplog):
    write_sites(home, a="a", b="b")
    (site.store.folder / "site.json").write_text("{")
    assert plan_runs(home, instance, utc_now(), LOG) == {"b": "harvest"}
    assert "site.json is damaged" in caplog.text


def test_broken_settings_show_their_cause_until_they_are_mended(home, instance):
    write_sites(home, "max_pages = 'all'", a="a")
    with pytest.raises(SettingsError, match=r"sites\.a\.max_pages"):
        plan_runs(home, instance, utc_now(), LOG)
    events = check_health(dg.build_sensor_context(instance), home=home).asset_events
    assert [(e.passed, "sites.a.max_pages" in e.description) for e in events] == [(False, True)] * 4
    write_sites(home, a="a")
    assert plan_runs(home, instance, utc_now(), LOG) == {"a": "harvest"}


def test_a_killed_run_frees_its_site(instance):
    with subprocess.Popen([sys.executable, "-c", ""]) as ended:
        pass
    killed, alive, starting = (add_run(instance, site, Status.STARTED) for site in "abc")
    for run, pid in ((killed, ended.pid), (alive, os.getpid())):
        instance.report_engine_event("Started.", run, EngineEventData.in_process(pid))
    assert fail_killed_runs(instance) == [killed.run_id]
    statuses = [instance.get_run_by_id(run.run_id).status for run in (killed, alive, starting)]
    assert statuses == [Status.FAILURE, Status.STARTED, Status.STARTED]


def test_a_publish_from_the_command_line_is_followed_by_one_that_reports_all(home, instance):
    ticks = []
    for tags in ({BRIEF_TAG: "true"}, {}):
        create_run_for_test(instance, job_name="publish", status=Status.SUCCESS, tags=tags)
        ticks.append(type(publish_leftovers(dg.build_sensor_context(instance), home=home)))
    assert ticks == [dg.RunRequest, dg.SkipReason]


def test_what_a_run_left_unpublished_is_published_with_back_off(home, site, instance):
    def launches():
        tick = publish_leftovers(dg.build_sensor_context(instance), home=home)
        return isinstance(tick, dg.RunRequest)

    harvest = add_run(instance, "a", Status.STARTED)
    assert not launches()
    instance.report_run_failed(harvest)
    assert launches()
    publish = add_run(instance, None, Status.STARTED, "publish")
    assert not launches()
    instance.report_run_failed(publish)
    assert not launches()
