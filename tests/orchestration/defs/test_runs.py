"""What the UI's runs store, and what they tell their reader."""

import logging
import shutil
from types import SimpleNamespace

import dagster as dg
import pytest

from orchestration.defs import build_definitions, run_log
from orchestration.defs.assets.tables.site_tables import record_site_tables
from orchestration.defs.automation.sensors import check_health, publish_leftovers
from orchestration.demo_site import demo_pages
from orchestration.demo_site.catalogue import make_catalogue
from orchestration.settings import load_settings
from orchestration.settings.file import settings_file
from tests.orchestration.stage_runs import save_shop
from warehouse.store.pages import read_fetches
from warehouse.store.sites import SiteStore

PRODUCTS = make_catalogue()[::4]
OLD, NEW = PRODUCTS[1:], PRODUCTS[0]
DATASET = '\n[datasets.gear]\nsites = ["my.shop"]\nfields = ["title", "colour"]\n'
Event = dg.DagsterEventType


class Ui:
    """Launches runs as the UI does, and reads what it would show."""

    def __init__(self, home, instance):
        self.home, self.instance = home, instance
        self.definitions = build_definitions(home, is_bare=True)

    def add_site(self, **form):
        job = self.definitions.resolve_job_def("add_site")
        return job.execute_in_process(form, self.instance, raise_on_error=False)

    def harvest(self, site, *stages, job="store_site", **config):
        self.instance.add_dynamic_partitions("sites", [site])
        return self.definitions.resolve_job_def(job).execute_in_process(
            {"resources": {"harvest": {"config": config}}},
            self.instance,
            partition_key=site,
            asset_selection=[dg.AssetKey(["site", stage]) for stage in stages] or None,
            raise_on_error=False,
        )

    def shown(self, *key):
        event = self.instance.get_latest_materialization_event(dg.AssetKey(key))
        return {name: value.value for name, value in event.asset_materialization.metadata.items()}

    def said(self, run, level):
        """The lines of the log that are no events of Dagster's own."""
        entries = self.instance.all_logs(run.run_id)
        return [e.user_message for e in entries if e.level == level and not e.dagster_event]

    def health(self):
        result = check_health(dg.build_sensor_context(self.instance), home=self.home)
        return {event.check_name: event for event in result.asset_events}


@pytest.fixture
def ui(home):
    with dg.DagsterInstance.ephemeral() as instance:
        yield Ui(home, instance)


@pytest.fixture(scope="module")
def added(new_home):
    """The shop is added in the launchpad. Then it gets a product, and a copy of a page."""
    home = new_home()
    save_shop(home.root / "saved", demo_pages(OLD))
    with dg.DagsterInstance.ephemeral() as instance:
        first = Ui(home, instance).add_site(name="my.shop", address="saved", schedule="@weekly")
        with settings_file(home).open("a") as settings:
            settings.write(DATASET)
        pages = demo_pages(PRODUCTS)
        page = next(html for html in pages.values() if f">{OLD[0].title}</h1>" in html)
        copy = page.replace('rel="canonical"', 'rel="other"')
        save_shop(home.root / "saved", pages | {"copy": copy})
        ui = Ui(home, instance)
        yield SimpleNamespace(ui=ui, first=first, second=ui.harvest("my.shop", job="harvest"))


def column(table, name):
    return [row.data[name] for row in table.records]


def test_a_site_from_the_launchpad_is_remembered_harvested_and_published(added, query):
    ui = added.ui
    assert (added.first.success, added.second.success) == (True, True)
    assert load_settings(ui.home).sites["my.shop"].schedule == "@weekly"
    assert ui.instance.get_dynamic_partitions("sites") == ["my.shop"]
    assert query(ui.home, "select outcome from harvests") == [("complete",)] * 2
    jobs = [run.job_name for run in reversed(ui.instance.get_runs())]
    assert jobs == ["add_site", "harvest", "publish", "harvest", "publish"]


@pytest.mark.parametrize(
    ("key", "table"),
    [
        (("sites", "my.shop"), 'sites."my.shop"'),
        (("datasets", "gear"), "datasets.gear"),
        (("objects",), "objects"),
    ],
)
def test_a_table_shows_its_count_all_its_columns_and_its_newest_row(added, query, key, table):
    home, shown = added.ui.home, added.ui.shown(*key)
    assert [(shown["dagster/row_count"],)] == query(home, f"select count(*) from {table}")
    columns = [(c.name, c.type) for c in shown["dagster/column_schema"].columns]
    assert columns == query(home, f"select column_name, column_type from (describe {table})")
    assert NEW.title in column(shown["sample"], "title")[:2]


def test_a_site_s_columns_have_their_labels_and_units(added):
    columns = added.ui.shown("sites", "my.shop")["dagster/column_schema"].columns
    assert {c.name: c.description for c in columns}["weight"] == "Weight, in g"


def test_a_table_that_no_run_has_reported_is_recorded_once(added):
    with dg.DagsterInstance.ephemeral() as instance:
        for _ in range(2):
            record_site_tables(instance, added.ui.home)
        (only,) = instance.fetch_materializations(dg.AssetKey(["sites", "my.shop"]), 5).records
    assert only.asset_materialization.metadata["dagster/row_count"].value == len(PRODUCTS)


def test_the_definitions_have_the_sites_tables_all_columns_and_no_sql(added, query):
    graph = build_definitions(added.ui.home).resolve_asset_graph()
    assert graph.get(dg.AssetKey(["sites", "my.shop"])).parent_keys == {dg.AssetKey("wide_tables")}
    columns = graph.get(dg.AssetKey("objects")).metadata["dagster/column_schema"].columns
    assert [c.name for c in columns] == [c[0] for c in query(added.ui.home, "describe objects")]
    assert "lower end" in next(c.description for c in columns if c.name == "price")
    assert [n.key for n in graph.asset_nodes if not n.description or "```" in n.description] == []


def test_the_counts_are_of_objects_and_not_of_their_urls(added):
    shown = added.ui.shown
    for stage in ("extractions", "snapshots"):
        counts = shown("site", stage)
        assert (counts["objects"], counts["object_urls"]) == (len(PRODUCTS), len(PRODUCTS) + 1)
    assert shown("staging", "stg_objects")["dagster/row_count"] == len(PRODUCTS) + 1


def test_tables_that_needed_no_build_are_reported_as_up_to_date(added):
    ui = added.ui
    (publish,) = ui.instance.get_runs(limit=1)
    planned, made = (
        {e.dagster_event.asset_key for e in ui.instance.all_logs(publish.run_id, kind)}
        for kind in (Event.ASSET_MATERIALIZATION_PLANNED, Event.ASSET_MATERIALIZATION)
    )
    assert made == planned | {dg.AssetKey(["sites", "my.shop"])}
    for key in (["site_scores"], ["staging", "stg_gold"]):
        assert (ui.shown(*key)["seconds"], ui.shown(*key)["dagster/row_count"]) == (0, 0)


def test_the_log_of_a_good_run_is_quiet(added):
    ui = added.ui
    publish, harvest = ui.instance.get_runs(limit=2)
    assert ui.said(publish, logging.INFO) == ["Published. Sites that changed: 1."]
    assert [line.split(" ran as")[0] for line in ui.said(harvest, logging.INFO)] == [
        "The job publish"
    ]


@pytest.mark.parametrize(
    ("form", "cause"),
    [
        ({"name": "new"}, "its address is blank"),
        ({"address": "shop.example"}, "write https://shop.example"),
        ({"address": "saved", "schedule": "daily"}, 'schedule: should be "off" or a cron'),
        ({"name": "a...b", "address": "saved"}, "a site's name should be"),
        ({"name": "Shop", "address": "saved"}, "'shop' has another address"),
    ],
)
def test_a_form_with_a_mistake_names_it_and_changes_nothing(ui, form, cause):
    save_shop(ui.home.root / "saved", {"a": "<p>a"})
    settings_file(ui.home).write_text(before := '[sites.shop]\nsource = "https://shop.example/"\n')
    run = ui.add_site(**form)
    assert cause in ui.said(run, logging.ERROR)[0]
    assert (run.success, settings_file(ui.home).read_text()) == (False, before)


def test_a_partition_made_in_the_ui_asks_for_its_address_and_keeps_it(ui, open_shop):
    shop = open_shop(3)
    assert "the job add_site" in ui.said(ui.harvest("tents"), logging.ERROR)[0]
    assert ui.harvest("tents", "pages", address=shop.url, delay=0.0).success
    assert ui.harvest(f"{shop.url}p/1", "pages", delay=0.0).success
    sources = {name: site.source for name, site in load_settings(ui.home).sites.items()}
    assert sources == {"tents": shop.url, f"{shop.url}p/1": f"{shop.url}p/1"}


def test_a_blocked_harvest_says_why_first_and_paints_no_table_red(ui, open_shop, monkeypatch):
    monkeypatch.setattr(run_log, "FIRST_LINE_SECONDS", 0)
    monkeypatch.setattr(run_log, "LINE_SECONDS", 0)
    shop = open_shop(80)
    good = ui.harvest("tents", address=shop.url, delay=0.0)
    crawling = [line for line in ui.said(good, logging.INFO) if "crawling" in line]
    assert crawling[-1] == "tents: crawling, pages: 81 done, 0 waiting"
    assert any(not line.endswith(" 0 waiting") for line in crawling)
    assert ui.health()["fits_the_site"].passed

    shop.on_product = lambda _: 403
    run = ui.harvest("tents", job="harvest", delay=0.0)
    sentence = ui.said(run, logging.ERROR)[0]
    assert sentence.startswith("The harvest of tents failed: the site is down or blocks")
    assert sentence.endswith("a longer delay in winnow.toml.")
    error = run.failure_data_for_node("site__pages").error
    assert (error.message.endswith(f"{sentence}\n"), error.cause) == (True, None)
    planned = ui.instance.all_logs(run.run_id, Event.ASSET_MATERIALIZATION_PLANNED)
    assert {e.dagster_event.event_specific_data.asset_key.path[0] for e in planned} == {"site"}
    health = ui.health()
    assert [name for name, check in health.items() if not check.passed] == ["fits_the_site"]
    assert "blocks the harvest" in health["fits_the_site"].description


def test_a_fault_of_winnow_s_own_keeps_its_traceback(ui, monkeypatch):
    monkeypatch.setattr("orchestration.harvest.stages.SiteHarvest.read_pages", lambda _: {}["oops"])
    run = ui.harvest("tents", address="https://tents.example/")
    assert "unexpected KeyError: 'oops'; this is a fault" in ui.said(run, logging.ERROR)[0]
    assert run.failure_data_for_node("site__pages").error.cause.cls_name == "KeyError"


def test_tables_that_a_failed_site_painted_red_are_published_again(ui):
    ui.instance.add_dynamic_partitions("sites", ["nameless"])
    job = ui.definitions.resolve_implicit_global_asset_job_def()
    ticks = []
    for keys in (["site/pages"], ["site/pages", "harvests"]):
        chosen = list(map(dg.AssetKey.from_user_string, keys))
        job.execute_in_process(
            instance=ui.instance,
            partition_key="nameless",
            asset_selection=chosen,
            raise_on_error=False,
        )
        ticks.append(type(publish_leftovers(dg.build_sensor_context(ui.instance), home=ui.home)))
    assert ticks == [dg.SkipReason, dg.RunRequest]


def test_pages_alone_is_no_failure_and_later_runs_go_on_from_it(ui, open_shop, winnow):
    shop = open_shop(6)

    def harvests():
        store = SiteStore(ui.home, "tents")
        return [
            (h.kind, h.outcome, read_fetches(store, h.harvest_id)["page_url"].count())
            for h in store.harvests()
        ]

    assert ui.harvest("tents", "pages", address=shop.url, delay=0.0).success
    assert (ui.shown("site", "pages")["pages"], harvests()) == (7, [])
    assert "has run only some stages" in winnow("status", home=ui.home).stdout
    assert ui.harvest("tents", "gold", "templates", "wrappers", "extractions", "snapshots").success
    assert harvests() == [("full", "complete", 7)]

    assert ui.harvest("tents", "pages", delay=0.0).success
    shop.products = 7
    assert ui.harvest("tents", delay=0.0).success
    assert harvests()[1:] == [("full", "complete", 8)]

    assert ui.harvest("tents", "extractions", "snapshots").success
    assert harvests()[2:] == [("stored", "complete", 0)]


def test_a_redesign_s_reason_and_changed_fields_stay_on_the_wrapper(ui):
    folder = save_shop(ui.home.root / "saved", demo_pages(PRODUCTS))
    ui.harvest("shop", address="saved")
    assert "redesign_reason" not in ui.shown("site", "wrappers")
    save_shop(folder, demo_pages(PRODUCTS, redesigned=True))
    for action in ("relearn", "reuse"):
        assert ui.harvest("shop").success
        shown = ui.shown("site", "wrappers")
        assert shown["action"] == action
        assert "the wrapper no longer reads" in shown["redesign_reason"]
        rows = (row.data for row in shown["redesign_changed_fields"].records)
        assert ("Colour", "Shade") in [(row["old_label"], row["new_label"]) for row in rows]


def test_a_site_with_no_objects_fails_a_check_that_no_other_site_hides(ui, saved_shop):
    save_shop(ui.home.root / "blog", dict.fromkeys("abc", "<p>Hello"))
    checks = ui.harvest("blog", address="blog").get_asset_check_evaluations()
    shutil.copytree(saved_shop.folder, ui.home.root / "shop")
    assert ui.harvest("shop", address="shop").success
    for check in (checks[0], ui.health()["is_plausible"]):
        assert (check.passed, check.severity) == (False, dg.AssetCheckSeverity.ERROR)
        assert "blog: no objects" in check.description
        assert "no price of its own" in check.description
