import dagster as dg
import pytest

from extractors import frames
from orchestration.defs import build_definitions
from orchestration.defs.sensors import sites_from_settings
from orchestration.settings import remember_source
from warehouse.raw_schema import STORED_TABLES

pytestmark = pytest.mark.xdist_group("definitions")

SITE_ASSETS = {"pages", "gold", "templates", "wrappers", "extractions", "snapshots"}
MARTS = {"harvests", "fetches", "pages", "page_html", "templates", "objects", "pairs", "fields"}
MARTS |= {"doubts", "wide_tables", "pair_matches", "page_scores", "site_scores"}
MARTS |= {"cluster_scores", "method_scores", "method_page_counts", "method_page_scores"}
MARTS |= {"method_box_plots", "comparison/trials"}
MARTS |= {"gold_error_rates"}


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
    assert [job.name for job in definitions.jobs] == ["harvest", "store_site", "publish", "compare"]
    assert [s.name for s in definitions.sensors] == [
        "sites_from_settings",
        "publish_failed_harvests",
    ]


def test_one_lineage_runs_from_the_pages_to_every_model(definitions):
    graph = definitions.resolve_asset_graph()
    below_pages = dg.AssetSelection.assets(["site", "pages"]).downstream().resolve(graph)
    assert below_pages == graph.get_all_asset_keys()
    assert dg.AssetCheckKey(dg.AssetKey("objects"), "objects_key") in graph.asset_check_keys


def test_only_the_job_compare_runs_the_experiment(definitions):
    trials, graph = dg.AssetKey(["comparison", "trials"]), definitions.resolve_asset_graph()
    assert [j.name for j in definitions.jobs if trials in j.selection.resolve(graph)] == ["compare"]
    assert trials in graph.get(dg.AssetKey("method_scores")).parent_keys


def test_partitions_follow_the_settings(home):
    remember_source(home, "https://new.example/")
    with dg.DagsterInstance.ephemeral() as instance:
        instance.add_dynamic_partitions("sites", ["removed"])
        result = sites_from_settings(dg.build_sensor_context(instance), home=home)
    added, deleted = result.dynamic_partitions_requests
    assert (added.partition_keys, deleted.partition_keys) == (["new.example"], ["removed"])


@pytest.mark.parametrize(
    "table", ["objects", "pairs", "templates", "page_templates", "fields", "doubts"]
)
def test_the_warehouse_declares_every_column_that_the_extractors_give(table):
    given = getattr(frames, table.upper())
    assert set(given) <= set(STORED_TABLES[table].split())
