"""A real daemon is left alone with a shop that is redesigned, and a site that always fails."""

import re
import time
from types import SimpleNamespace

import dagster as dg
import pytest

from orchestration.demo_site import serve_demo
from orchestration.demo_site.catalogue import make_catalogue, with_price_cuts
from orchestration.runner.instance import open_instance
from orchestration.settings import load_settings
from orchestration.settings.file import settings_file
from warehouse.releases import Release
from warehouse.store.sites import SiteStore

pytestmark = pytest.mark.xdist_group("unattended")

PATIENCE_SECONDS = 600
BEFORE = make_catalogue()
AFTER = with_price_cuts(BEFORE)
CUT = {
    new.title: (old.price, new.price) for old, new in zip(BEFORE, AFTER, strict=True) if old != new
}
COLUMNS = "select column_name, column_type from (describe sites.shop)"
FIT = dg.AssetCheckKey(dg.AssetKey(["site", "wrappers"]), "fits_the_site")
FRESHNESS = dg.AssetCheckKey(dg.AssetKey(["site", "snapshots"]), "is_fresh")
SETTINGS = """
[sites.shop]
source = "{url}"
delay = 0.0
schedule = "@yearly"
probe_schedule = "* * * * *"
watches = [{{ drop = 10 }}]

[sites.broken]
source = "broken.warc"
schedule = "@yearly"
"""


@pytest.fixture(scope="module")
def left_alone(new_home, winnow, query, serving_ui):
    home = new_home()
    (home.root / "broken.warc").touch()
    with serve_demo() as shop:
        settings_file(home).write_text(SETTINGS.format(url=shop.url).split("[sites.broken]")[0])
        winnow("harvest", home=home)
        columns = query(home, COLUMNS)
        shop.show(AFTER, redesigned=True)
        with serving_ui(home), open_instance(home, []) as instance:
            settings_file(home).write_text(SETTINGS.format(url=shop.url))
            give_up_at = time.monotonic() + PATIENCE_SECONDS
            while not is_settled(home, instance):
                assert time.monotonic() < give_up_at, (home.root / "dagster/ui.log").read_text()[
                    -5000:
                ]
                time.sleep(1)
            runs = instance.get_runs()[::-1]
            fits = [check.description for check in check_history(instance, FIT)]
    return SimpleNamespace(home=home, columns=columns, runs=runs, fits=fits)


def is_settled(home, instance):
    shop, broken = (SiteStore(home, site).pointer for site in ("shop", "broken"))
    return (
        shop.finished_harvests > 1
        and Release.current(home).revisions == {"shop": shop.revision, "broken": broken.revision}
        and all(run.is_finished for run in instance.get_runs(dg.RunsFilter(job_name="harvest")))
        and "1 of 2 sites pass" in latest_description(instance, FIT)
        and "broken: no harvest has succeeded" in latest_description(instance, FRESHNESS)
    )


def latest_description(instance, key):
    record = instance.get_latest_asset_check_evaluation_record(key)
    return record.evaluation.description if record else ""


def check_history(instance, key):
    records = instance.event_log_storage.get_asset_check_execution_history(key, 100)
    return [record.evaluation for record in reversed(records)]


def launches(left_alone, site):
    """Each run that the daemon started for the site: its job, its launcher and its success."""
    return [
        (run.job_name, launcher, run.is_success)
        for run in left_alone.runs
        if run.tags.get("dagster/partition") == site
        and (
            launcher := run.tags.get("dagster/sensor_name") or run.tags.get("dagster/schedule_name")
        )
    ]


def test_the_probe_notices_and_the_sensor_fires_once(left_alone):
    first, *later = launches(left_alone, "shop")
    assert first == ("probe", "shop_probe", True)
    assert [run for run in later if run[0] != "probe"] == [
        ("harvest", "repair_changed_sites", True)
    ]
    assert any("shop: redesigned at" in said for said in left_alone.fits)
    assert "broken: not tested" in left_alone.fits[-1]


def test_the_table_is_right_again_with_the_same_columns(left_alone, query):
    home = left_alone.home
    assert query(home, COLUMNS) == left_alone.columns
    rows = query(home, "select sku, title, price, colour, weight from sites.shop")
    assert sorted(rows) == sorted(
        (
            p.sku,
            p.title,
            p.price,
            p.specifications["Colour"],
            float(p.specifications["Weight"][:-2]),
        )
        for p in AFTER
    )
    changes = "select site, reason like '%the wrapper no longer reads%' from template_changes"
    assert query(home, changes) == [("shop", True)]


def test_a_site_added_meanwhile_is_harvested_and_its_failure_published(left_alone, query):
    assert launches(left_alone, "broken")[0] == ("harvest", "due_harvests", False)
    outcomes = "select distinct site, outcome from harvests order by site"
    assert query(left_alone.home, outcomes) == [("broken", "failed"), ("shop", "complete")]


def test_the_example_settings_are_valid(pytestconfig, home):
    page = (pytestconfig.rootpath / "docs/guides/run-unattended.md").read_text(encoding="utf-8")
    settings_file(home).write_text(re.search(r"```toml\n(.*?)```", page, re.S)[1])
    assert load_settings(home).sites["shop"].refresh_schedule == "0 * * * *"


def test_the_recipes(left_alone, pytestconfig, query):
    guide = (pytestconfig.rootpath / "docs/guides/use-the-data.md").read_text(encoding="utf-8")
    page = guide.partition("## Recipes")[2]
    recipes = re.findall(r"```sql\n-- (.*?)\n(.*?)```", page, re.S)
    assert len(recipes) == page.count("```sql")
    rows = {question: query(left_alone.home, sql) for question, sql in recipes}

    ((site, message, last_good_at),) = rows.pop("Which sites need a look?")
    assert (site, last_good_at) == ("broken", None)
    assert "broken.warc" in message
    cheaper = rows.pop("What got cheaper this week?")
    assert {title: (was, now) for title, was, now, *_ in cheaper} == CUT
    assert all(18 <= percent <= 22 for *_, percent, _ in cheaper)
    assert {row[0] for row in rows.pop("What is at its lowest price yet?")} == set(CUT)
    assert rows.pop("What did the shop's range cost, day by day?")[-1][1:] == (
        len(AFTER),
        min(product.price for product in AFTER),
        max(product.price for product in AFTER),
    )
    assert set(rows.pop("Which labels did a redesign reword?")) == {
        ("shop", "colour", "Colour", "Shade"),
        ("shop", "warranty", "Warranty", "Guarantee"),
        ("shop", "weight", "Weight", "Packed weight"),
    }
    told = rows.pop("What happened while I was away?")
    assert sorted((site, count) for site, _, count, _ in told) == [
        ("broken", 1),
        ("shop", 1),
        ("shop", len(CUT)),
    ]
    assert rows == {}
