"""Only what has changed inputs runs, and the tables come out as if all had."""

import shutil

from tests.faults.shop import published
from warehouse.publish.parse_cache import CACHE_VARIABLE
from warehouse.publish.publishing import publish
from warehouse.store.acceptance import accept
from warehouse.store.sites import SiteStore

DATASETS = {name: {"sites": [name], "fields": {"title": "text"}} for name in ("north", "south")}
COLUMNS = """select table_name, column_name, data_type from duckdb_columns()
where schema_name = 'main' order by all"""


def ran(publication):
    assert not publication.failures
    return {result.unique_id.split(".")[2] for result in publication.results}


def test_each_publish_runs_what_changed_and_ends_as_a_whole_build_would(
    home, new_home, store_site, query, tmp_path, monkeypatch
):
    lamp = {"url": "a", "price": 5, "variants": [{"variant_id": "v", "price": 5}]}
    store_site(home, "north", [lamp], gold=[{"url": "a", "is_object": True}])
    store_site(home, "south", [{"url": "a", "title": "old"}])
    assert {"variants", "page_scores", "site_scores"} <= ran(publish(home, datasets=DATASETS))
    assert ran(publish(home)) == set()

    with SiteStore(home, "north").writing() as store:
        accept(store, "complete", None)
    unchanged = publish(home)
    assert ran(unchanged) == {
        *("stg_harvests", "harvests"),
        *("harvests_key", "harvests_have_a_known_outcome", "fetches_belong_to_a_harvest"),
    }
    assert unchanged.own.built == []

    store_site(home, "south", [{"url": "a", "title": "new"}], day=2)
    without_gold = publish(home)
    assert "objects" in ran(without_gold)
    assert not {"variants", "variants_key", "page_scores", "site_scores"} & ran(without_gold)
    assert without_gold.own.built == ["datasets/south.sql"]

    store_site(home, "north", [{"url": "a", "price": 4}], day=2)
    assert {"variants", "page_scores", "site_scores"} <= ran(publish(home))
    in_steps = published(home)

    shutil.rmtree(home.releases)
    monkeypatch.setenv(CACHE_VARIABLE, str(tmp_path))  # which has no empty tables to start from
    assert "method_scores" in ran(publish(home, datasets=DATASETS))
    assert published(home) == in_steps

    empty = new_home()
    first = publish(empty)
    assert ran(first) == {"page_html"}
    assert {"objects", "method_scores"} <= first.created
    assert query(empty, COLUMNS) == query(home, COLUMNS)
