"""`kill -9` in every stage. Set KILL_SEED to try other moments."""

import os
import random
import shutil
import signal
import sqlite3
from collections import Counter
from contextlib import closing

import dagster as dg
import pytest

from extractors.workers.parallel import MIN_PARALLEL_PAGES
from orchestration.demo_site import demo_pages
from orchestration.runner.instance import instance_folder, open_instance
from orchestration.settings import load_settings
from orchestration.settings.file import settings_file
from tests.faults.children import STAGES, Child, Command, Moment, run_whole, survivors
from tests.faults.shop import (
    CATALOGUE,
    HARVEST,
    alert,
    cut_prices,
    leftovers,
    published,
    published_cuts,
    stage_release,
    store,
)
from tests.orchestration.stage_runs import save_shop
from warehouse.publish.publishing import publish_or_raise
from warehouse.spares import remove_spares
from warehouse.store.alerts import AlertStore
from warehouse.store.sites import SiteStore

pytestmark = pytest.mark.xdist_group("kills")

SEED = os.environ.get("KILL_SEED", "0")
# For each stage: the number of kills, and of its first steps that they are drawn from.
FIRST_RUN = {"format": (1, 2), "settings": (2, 8), "instance": (3, 75)}
STORING = {
    **{"pages": (3, 17), "gold": (2, 5), "templates": (2, 12), "wrapper": (3, 21)},
    **{"extraction": (3, 21), "doubts": (2, 5), "accepting": (4, 11)},
}
ALERTING = {"alerts": (3, 7), "delivery": (2, 4)}
COMMAND = {"dagster": (3, 250), "dbt": (1, 40)}
PUBLISHING = {"copying": (2, 3), "dbt": (1, 100)}
PRUNING = {"compaction": (3, 14), "sweep": (2, 6), "run pruning": (2, 5)}
# The switch is killed at every step, and has at least this many.
SWITCH_STEPS = 10


def moments(stages):
    return [
        Moment(stage, step)
        for stage, (kills, steps) in stages.items()
        for step in sorted(random.Random(f"{SEED} {stage}").sample(range(steps), kills))
    ]


def kill(home, job, moment):
    """Fails unless the job came to that stage, so none can be missed unnoticed."""
    with Child(home, job, moment) as child:
        child.reach_moment()
        started = child.kill()
    assert child.process.exitcode == -signal.SIGKILL
    return started


def test_at_least_50_kills_cover_every_stage():
    plans = (FIRST_RUN, STORING, ALERTING, COMMAND, PUBLISHING, PRUNING)
    kills = Counter(moment.stage for plan in plans for moment in moments(plan))
    kills["switch"] = SWITCH_STEPS
    assert set(kills) == {*STAGES.values(), "dagster"}
    assert kills.total() >= 50


def test_kills_in_a_homes_first_run_leave_nothing_half_made(home, shop, first_harvest):
    def schemas(home):
        names = ("history/runs.db", "history/runs/index.db", "schedules/schedules.db")
        return [ask_dagster(home, name, "select type, name from sqlite_master") for name in names]

    (home.root / "format-version").unlink()
    command = Command("harvest", shop.url)
    for moment in (*moments(FIRST_RUN), Moment("pages")):
        kill(home, command, moment)

    assert [site.source for site in load_settings(home).sites.values()] == [shop.url]
    assert schemas(home) == schemas(first_harvest.home)
    assert leftovers(home) == []


def ask_dagster(home, database, sql):
    """Without opening the instance, which would tidy it."""
    with closing(sqlite3.connect(instance_folder(home) / database)) as db:
        return sorted(db.execute(sql))


def test_kills_in_every_stage_lose_and_repeat_no_history_or_alert(used, shop, old, query, hook):
    def kill_all(job, stages):
        for moment in moments(stages):
            kill(used, job, moment)
            assert published(used) == old, moment

    settings_file(used).write_text(f'notify = ["{hook.url}"]\n{settings_file(used).read_text()}')
    # Each stage's kills come with one more price cut, and the wrapper's with a redesign too.
    is_redesigned = False
    for cuts, (stage, plan) in enumerate((STORING | ALERTING).items(), start=1):
        is_redesigned |= stage == "wrapper"
        cut_prices(shop, cuts, is_redesigned)
        if stage in STORING:
            kill_all(store, {stage: plan})
        store(used)
        if stage in ALERTING:
            kill_all(alert, {stage: plan})
        alert(used)
        assert leftovers(used) == [], stage
    kill_all(publish_or_raise, PUBLISHING)

    publish_or_raise(used)
    assert leftovers(used) == []
    assert published_cuts(used) == [cuts, cuts]
    assert query(used, "select count(*) from price_history") == [(len(CATALOGUE) + cuts,)]
    assert query(used, "select count(*) from object_events where is_change") == [(0,)]
    assert query(used, "select count(*) from template_changes") == [(1,)]
    assert query(used, "select count(*) from alerts where kind = 'redesign'") == [(1,)]
    assert query(used, "select distinct message from harvests where outcome = 'failed'") == [
        ("stopped before it finished",)
    ]
    alerts = AlertStore(SiteStore(used, "shop")).log.alerts
    assert len({(alert.kind, alert.harvest_id, alert.url) for alert in alerts}) == len(alerts)
    sent = "\n".join(message.message for message in hook.received)
    assert [a for a in alerts if not a.delivered_at or a.message not in sent] == []


def test_kills_of_the_command_leave_no_run_open(used, shop, old, winnow):
    for moment in moments(COMMAND):
        kill(used, HARVEST, moment)
        assert published(used) == old or published_cuts(used) == [1, 1], moment

    winnow("harvest", home=used)
    assert published_cuts(used) == [1, 1]
    assert leftovers(used) == []
    publishes = "select status from runs where pipeline_name = 'publish' order by id desc limit 2"
    assert ask_dagster(used, "history/runs.db", publishes) == [("FAILURE",), ("SUCCESS",)]


def test_a_kill_at_any_step_of_the_switch_shows_the_old_or_the_new(
    used, old, first_harvest, tmp_path
):
    def switch_back():
        shutil.rmtree(used.releases)
        shutil.copytree(first_harvest.home.releases, used.releases)
        shutil.copy(first_harvest.home.database, used.database)
        remove_spares(used)
        (used.cache / "spares").mkdir()
        (used.cache / "spares" / "half-mended").write_bytes(bytes(10**6))

    switch = stage_release(used, tmp_path)
    switch_back()
    steps = run_whole(used, switch).steps["switch"]
    states = [old[0], published(used)[0]]
    seen = []
    for step in range(steps):
        switch_back()
        kill(used, switch, Moment("switch", step))
        seen.append(tuple(map(states.index, published(used))))
    assert steps >= SWITCH_STEPS
    assert set(seen) == {(0, 0), (0, 1), (1, 1)}

    switch_back()
    kill(used, switch, Moment("switch", seen.index((0, 1))))
    assert leftovers(used)
    publish_or_raise(used)
    assert published(used) == old  # which is what the site's files say
    assert leftovers(used) == []


@dg.job
def empty_job():
    dg.op(name="nothing")(lambda: None)()


def test_kills_while_pruning_lose_nothing(used, shop, old, winnow):
    store(used)
    alert(used)
    with open_instance(used, []) as instance:
        for _ in range(3):
            empty_job.execute_in_process(instance=instance)
    prune = Command("prune", "--older-than", 0)
    for moment in moments(PRUNING):
        kill(used, prune, moment)
        # A prune publishes the site once it has copied the pages that are in use.
        assert published(used) == old or published_cuts(used) == [1, 1], moment

    winnow(*prune.arguments, home=used)
    assert published_cuts(used) == [1, 1]
    assert {len(t["main.page_html"]) for t in published(used)} == {len(old[0]["main.pages"])}
    assert leftovers(used) == []
    assert winnow(*prune.arguments, home=used).stdout.endswith("Freed 0 bytes.\n")


def test_workers_end_with_the_harvest_that_started_them(home, tmp_path):
    page = demo_pages(CATALOGUE)["/"]
    folder = save_shop(tmp_path / "shop", {str(n): page for n in range(MIN_PARALLEL_PAGES)})
    started = kill(home, Command("harvest", folder, "--workers", 2), Moment("templates"))
    assert len(started) >= 2
    # Idle workers also give up by themselves, but only after 50 s.
    assert survivors(started) == []
