"""The example project of the docs, with a real harvest."""

import re
import sys
from types import SimpleNamespace

import dagster as dg
import duckdb
import pytest

from orchestration.defs import build_definitions
from orchestration.demo_site import demo_pages
from orchestration.demo_site.catalogue import make_catalogue
from orchestration.settings import remember_source
from tests.orchestration.stage_runs import save_shop
from winnow import InputError, connect, dagster_definitions

pytestmark = pytest.mark.xdist_group("own project")

PRODUCTS = make_catalogue()[::3]


@dg.asset(group_name="site", partitions_def=dg.DynamicPartitionsDefinition(name="sites"))
def objects():
    """Its name, group and partitions are also Winnow's."""


@dg.asset(key_prefix="web")
def warehouse():
    """It has Winnow's prefix."""


@pytest.fixture(scope="module")
def project(pytestconfig, new_home, tmp_path_factory):
    home = new_home()
    remember_source(
        home, str(save_shop(tmp_path_factory.mktemp("s") / "shop", demo_pages(PRODUCTS)))
    )
    home.models.mkdir()
    (home.models / "counted.sql").write_text("select count(*) from {{ ref('objects') }}")
    page = (pytestconfig.rootpath / "docs/reference/python.md").read_text(encoding="utf-8")
    code, names = re.findall(r"```python\n(.*?)```", page, re.S)[-1], {}
    exec(code.replace('"winnow-data"', repr(str(home.root))), names)
    jobs = [dg.define_asset_job("harvest", [objects])]
    more = dg.Definitions([objects, warehouse], jobs=jobs, executor=dg.multiprocess_executor)
    defs = dg.Definitions.merge(names["defs"], more)
    dg.Definitions.validate_loadable(defs)
    with dg.instance_for_test() as instance:
        sensor = defs.resolve_sensor_def("web_sites_from_settings")
        added, _ = sensor(dg.build_sensor_context(instance)).dynamic_partitions_requests
        instance.add_dynamic_partitions(added.partitions_def_name, added.partition_keys)
        (request,) = names["every_morning"](dg.build_schedule_context(instance))
        job = defs.resolve_job_def("web_harvest")
        run = job.execute_in_process(instance=instance, partition_key=request.partition_key)
    return SimpleNamespace(home=home, defs=defs, run=run, cheapest=names["cheapest"])


def test_every_asset_and_check_has_the_prefix_and_one_lineage_joins_them(project):
    alone = build_definitions(project.home).resolve_asset_graph()
    graph = project.defs.resolve_asset_graph()
    below = dg.AssetSelection.assets(["web", "site", "pages"]).downstream().resolve(graph)
    prefixed = {key.with_prefix("web") for key in alone.get_all_asset_keys()}
    assert below == {*prefixed, project.cheapest.key}
    assert graph.get_all_asset_keys() - below == {objects.key, warehouse.key}
    checks = {(key.asset_key.with_prefix("web"), key.name) for key in alone.asset_check_keys}
    assert {(key.asset_key, key.name) for key in graph.asset_check_keys} == {
        check for check in checks if check[1] not in ("is_fresh", "fits_the_site")
    }


def test_a_harvest_builds_winnow_s_assets_alone_and_the_project_reads_them(project):
    events = project.run.get_asset_materialization_events()
    built = {event.asset_key.to_user_string(): event.materialization for event in events}
    assert {"web/site/pages", "web/own/counted", "web/alerting/delivered"} <= built.keys()
    assert not {"objects", "cheapest", "web/warehouse"} & built.keys()
    assert built["web/objects"].metadata["dagster/row_count"].value == len(PRODUCTS)
    checks = project.run.get_asset_check_evaluations()
    assert {"objects_key", "works", "is_consistent"} <= {c.check_name for c in checks if c.passed}
    assert project.cheapest().metadata["title"] == min(PRODUCTS, key=lambda p: p.price).title


def test_every_table_opens_in_polars(project):
    with connect(project.home.root) as db:
        tables = db.sql("select schema_name, table_name from duckdb_tables()").fetchall()
        frames = {name: db.sql(f'from {schema}."{name}"').pl() for schema, name in tables}
    assert set(frames["shop"]["price"]) == {product.price for product in PRODUCTS}


def test_a_frame_of_pandas_names_what_to_install(project, monkeypatch):
    monkeypatch.setitem(sys.modules, "pandas", None)
    with connect(project.home.root) as db, pytest.raises(duckdb.Error, match=r"pandas.* installed"):
        db.sql("from objects").df()


@pytest.mark.parametrize("prefix", ["", [], "my web", "web/"])
def test_a_prefix_that_dagster_would_refuse_is_named(tmp_path, prefix):
    with pytest.raises(InputError, match="a key prefix is made of"):
        dagster_definitions(tmp_path, key_prefix=prefix)
