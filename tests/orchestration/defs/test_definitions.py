import json

import dagster as dg
import pytest
from dagster._core.test_utils import create_run_for_test

from orchestration.defs import build_definitions
from orchestration.defs.assets.tables.dbt import build_dbt_assets
from orchestration.defs.assets.tables.dbt_specs import UNIQUE_ID
from orchestration.defs.automation.sensors import sites_from_settings
from orchestration.defs.shape import shape_of
from orchestration.settings import remember_source
from orchestration.settings.file import settings_file

pytestmark = pytest.mark.xdist_group("definitions")

Status = dg.DagsterRunStatus
ASSET_JOBS = ["harvest", "store_site", "publish", "compare"]
SITE_ASSETS = {"pages", "gold", "templates", "wrappers", "extractions", "snapshots"}
MARTS = {"harvests", "fetches", "pages", "page_html", "templates", "objects", "pairs", "fields"}
MARTS |= {"doubts", "wide_tables", "pair_matches", "page_scores", "site_scores"}
MARTS |= {"field_matches", "field_scores"}
MARTS |= {"cluster_scores", "method_scores", "method_page_counts", "method_page_scores"}
MARTS |= {"method_box_plots", "comparison/trials"}
MARTS |= {"gold_error_rates", "price_history", "value_changes", "object_events"}
MARTS |= {"variants", "variant_price_history", "images", "dataset_values", "dataset_fields"}
MARTS |= {"template_changes", "field_changes", "alerts", "alerting/raised", "alerting/delivered"}
MARTS |= {"matching/offers", "matches", "price_comparison"}


@pytest.fixture(scope="module")
def definitions(new_home):
    return build_definitions(new_home())


def test_the_assets_jobs_and_sensors(definitions):
    dg.Definitions.validate_loadable(definitions)
    graph = definitions.resolve_asset_graph()
    keys = {key.to_user_string() for key in graph.get_all_asset_keys()}
    assert {key for key in keys if not key.startswith("staging/")} == MARTS | {
        f"site/{name}" for name in SITE_ASSETS
    }
    assert {node.key.path[-1] for node in graph.asset_nodes if node.is_partitioned} == SITE_ASSETS
    assert {job.name for job in definitions.jobs} == {*ASSET_JOBS, "probe", "add_site"}
    assert [s.name for s in definitions.sensors] == [
        "sites_from_settings",
        "due_harvests",
        "due_probes",
        "repair_changed_sites",
        "publish_leftovers",
        "check_health",
        "clear_killed_runs",
    ]


def test_one_lineage_runs_from_the_pages_to_every_model(definitions):
    graph = definitions.resolve_asset_graph()
    below_pages = dg.AssetSelection.assets(["site", "pages"]).downstream().resolve(graph)
    assert below_pages == graph.get_all_asset_keys()
    assert dg.AssetCheckKey(dg.AssetKey("objects"), "objects_key") in graph.asset_check_keys


def test_the_command_line_runs_the_same_assets_and_checks_as_the_ui(home):
    def outline(assets):
        def inputs(deps):
            return {dep.asset_key for dep in deps}

        return {
            s.key: (
                inputs(s.deps),
                s.code_version,
                s.group_name,
                s.skippable,
                s.metadata[UNIQUE_ID],
            )
            for s in assets.specs
        } | {c.key: (inputs(c.additional_deps), c.blocking, c.metadata) for c in assets.check_specs}

    assert outline(build_dbt_assets(home, is_bare=True)) == outline(build_dbt_assets(home))


def test_only_the_job_compare_runs_the_experiment(definitions):
    trials, graph = dg.AssetKey(["comparison", "trials"]), definitions.resolve_asset_graph()
    jobs = [job for job in definitions.jobs if job.name in ASSET_JOBS]
    assert [job.name for job in jobs if trials in job.selection.resolve(graph)] == ["compare"]
    assert trials in graph.get(dg.AssetKey("method_scores")).parent_keys


def test_no_job_fails_over_another_site_s_fit_or_freshness(definitions):
    graph = definitions.resolve_asset_graph()
    health = {"fits_the_site", "is_fresh"}
    assert health <= {key.name for key in graph.asset_check_keys}
    for job in definitions.jobs:
        if job.name in ASSET_JOBS:
            assert not health & {key.name for key in job.selection.resolve_checks(graph)}


def test_partitions_follow_the_settings(home):
    remember_source(home, "https://new.example/")
    with dg.DagsterInstance.ephemeral() as instance:
        instance.add_dynamic_partitions("sites", ["removed", "harvested", "made in the UI"])
        for site, status in (("harvested", Status.SUCCESS), ("made in the UI", Status.FAILURE)):
            create_run_for_test(instance, status=status, tags={"dagster/partition": site})
        context = dg.build_sensor_context(instance, cursor='["removed"]')
        result = sites_from_settings(context, home=home)
    added, deleted = result.dynamic_partitions_requests
    assert added.partition_keys == json.loads(result.cursor) == ["new.example"]
    assert deleted.partition_keys == ["harvested", "removed"]


def test_every_name_that_a_site_can_have_gets_its_own_table_and_schedules(home):
    names = ["a.b", "a-b", "a_b", "größe", "https://a.example/?q", "127.0.0.1:80", "due"]
    timetable = 'schedule = "5 3-3 * * MON"\nprobe_schedule = "off"\nrefresh_schedule = "@hourly"'
    tables = (f'[sites."{name}"]\nsource = "https://a.example/"\n{timetable}\n' for name in names)
    settings_file(home).write_text("".join(tables), encoding="utf-8")
    definitions = build_definitions(home)
    dg.Definitions.validate_loadable(definitions)
    keys = definitions.resolve_asset_graph().get_all_asset_keys()
    assert {key.path[1] for key in keys if key.path[0] == "sites"} == set(names)
    found = [(s.metadata["site"].value, s.cron_schedule) for s in definitions.schedules]
    assert found == [(name, cron) for name in names for cron in ("5 3 * * mon", "@hourly")]


def test_only_what_the_definitions_show_has_them_loaded_again(home):
    def shape(more):
        settings_file(home).write_text(f'[sites.a]\nsource = "https://a.example/"\n{more}')
        return shape_of(home)

    before = shape("")
    assert shape("max_pages = 5") == before
    assert shape('schedule = "@weekly"') != before
    assert shape('[datasets.d]\nsites = ["a"]\nfields = ["title"]') != before
    assert shape("not TOML") != before
