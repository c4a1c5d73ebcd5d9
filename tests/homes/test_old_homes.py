"""The sample home of each format, which every later release must open and go on with."""

import json
import shutil
from pathlib import Path

import duckdb
import pytest

from orchestration.alerts.raising import raise_alerts
from orchestration.settings import load_settings
from orchestration.settings.datasets import DatasetSettings, declare
from tests.faults.children import Child, Moment
from tests.homes.tables import SITE, expectations_file, read_tables
from tests.orchestration.stage_runs import run_stages
from warehouse.home import FORMAT_VERSION, Home
from warehouse.publish.publishing import publish_or_raise
from warehouse.releases import Release
from warehouse.store.history import LOG
from warehouse.store.sites import SiteStore

SAMPLES = [Path(__file__).parent / f"format-{number + 1}" for number in range(FORMAT_VERSION)]
# Before the new number is written and renamed, then in the rebuild of the tables that follows.
MIGRATION = [
    Moment("format", 0),
    Moment("format", 1),
    Moment("copying"),
    Moment("dbt", 5),
    Moment("switch", 3),
]


@pytest.fixture(params=SAMPLES, ids=lambda sample: sample.name)
def sample(request):
    return request.param


@pytest.fixture
def old_home(sample, home):
    return Home.at(shutil.copytree(sample, home.root, dirs_exist_ok=True))


@pytest.fixture
def expected(sample):
    return json.loads(expectations_file(sample).read_bytes())


def rows_of(table, site=SITE):
    names, *rows = table
    return [dict(zip(names, row, strict=True)) for row in rows if row[names.index("site")] == site]


def publish_all(home):
    publish_or_raise(home, datasets=declare(load_settings(home.create()).datasets))


def assert_is_whole(home, expected):
    # A later release may add tables and columns.
    assert read_tables(home, {name: table[0] for name, table in expected.items()}) == expected


def test_the_sample_has_something_of_everything(expected):
    kinds = {alert["kind"] for alert in rows_of(expected["main.alerts"])}
    assert kinds == {"price_drop", "redesign"}
    assert any(price["valid_to"] for price in rows_of(expected["main.price_history"]))
    for table in ("site_scores", "template_changes", "field_changes", "page_html"):
        assert rows_of(expected[f"main.{table}"]), table


def test_the_newest_sample_has_what_the_first_could_not():
    expected = json.loads(expectations_file(SAMPLES[-1]).read_bytes())
    for table in ("main.variant_price_history", "main.images"):
        assert rows_of(expected[table], "yurts"), table
    for table in ("main.price_comparison", "datasets.kit"):
        assert rows_of(expected[table], "rival"), table
    assert any(row["url"] != row["source_url"] for row in rows_of(expected["main.objects"], "list"))


def test_every_table_is_built_again_as_it_was_and_gives_a_report(old_home, expected, winnow):
    publish_all(old_home)
    assert_is_whole(old_home, expected)

    cut_back_to(old_home, expected)
    report = Path(winnow("report", home=old_home).stdout.strip()).read_text(encoding="utf-8")
    for part in ("Price changes", "Sample objects", "Highlighted", "Packed weight"):
        assert part in report
    assert "cannot be shown" not in report


def cut_back_to(home, expected):
    """To the tables and columns that its own release published, as it is just after an upgrade."""
    with duckdb.connect(Release.current(home).database(home)) as db:
        for schema, name in db.sql(
            "select schema_name, table_name from duckdb_tables()"
        ).fetchall():
            if (table := f"{schema}.{name}") in expected:
                kept = ", ".join(f'"{column}"' for column in expected[table][0])
                db.execute(f"create or replace table {table} as select {kept} from {table}")
            else:
                db.execute(f"drop table {table}")


def test_the_first_format_is_migrated_whole_though_killed_at_any_step(home):
    def state():
        files = (file for file in SAMPLES[0].rglob("*") if file.is_file())
        names = (file.relative_to(SAMPLES[0]) for file in files)
        changed = [
            n for n in names if (home.root / n).read_bytes() != (SAMPLES[0] / n).read_bytes()
        ]
        return list(map(str, changed)), (home.root / "format-version").read_text()

    shutil.copytree(SAMPLES[0], home.root, dirs_exist_ok=True)
    load_settings(Home.at(home.root))
    states = [state()]
    for moment in MIGRATION:
        with Child(home, publish_all, moment) as child:
            child.reach_moment()
            child.kill()
        states.append(state())
    untouched, migrated = ([], "1\n"), (["format-version"], f"{FORMAT_VERSION}\n")
    assert states == [untouched] * 3 + [migrated] * 3
    publish_all(home)
    assert_is_whole(home, json.loads(expectations_file(SAMPLES[0]).read_bytes()))
    assert not list(home.root.rglob(".partial-*"))


def test_its_wrapper_still_extracts(old_home, expected, winnow):
    source = load_settings(old_home).sites[SITE].source
    lines = winnow("extract", source, "--site", SITE, home=old_home).stdout.splitlines()
    found = list(map(json.loads, lines))
    assert {(o["url"], o["title"], float(o["price"])) for o in found} == {
        (o["url"], o["title"], float(o["price"])) for o in rows_of(expected["main.objects"])
    }
    assert {(o["url"], pair["label"], pair["value"]) for o in found for pair in o["pairs"]} >= {
        (pair["url"], pair["label"], pair["value"])
        for pair in rows_of(expected["main.pairs"])
        if pair["label_source"] == "page"
    }


def test_its_stored_pages_and_wrapper_fill_a_dataset(old_home, expected):
    fields, source = ["colour", "weight_kg:number"], load_settings(old_home).sites[SITE].source
    dataset = DatasetSettings(sites=[SITE], fields=fields, required={"colour": 1})
    harvest = run_stages(old_home, source, no_crawl=True, datasets={"gear": dataset})
    assert (harvest.outcome, harvest.action) == ("complete", "reuse")
    colours = harvest.store.scan("answers").filter(field="colour").collect()
    assert dict(colours.select("url", "value").rows()) == {
        row["url"]: row["colour"] for row in rows_of(expected[f"sites.{SITE}"])
    }


def test_a_further_harvest_reuses_its_wrapper_history_and_alerts(sample, old_home, expected):
    settings, before = load_settings(old_home), SiteStore(old_home, SITE).pointer.current.files
    harvest = run_stages(old_home, settings.sites[SITE].source)
    assert (harvest.harvest_id, harvest.outcome, harvest.action) == (3, "complete", "reuse")
    assert harvest.files["wrapper"] == before["wrapper"]
    if sample == SAMPLES[0]:
        assert harvest.pages_read == harvest.objects.height, "each is read for its variants"
    assert harvest.files[LOG][: len(before[LOG])] == before[LOG]
    assert set(harvest.objects["object_id"]) == {
        row["object_id"] for row in rows_of(expected["main.objects"])
    }
    raised = raise_alerts(old_home, settings)
    assert (raised.alerts, raised.problems) == ([], [])
