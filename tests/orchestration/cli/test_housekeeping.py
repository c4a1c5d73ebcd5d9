"""`winnow prune` and `winnow remove`, on copies of one home whose prices changed twice."""

import shutil
from dataclasses import replace
from decimal import Decimal

import pytest

from orchestration.alerts.raising import raise_alerts
from orchestration.defs.resources import HarvestConfig
from orchestration.demo_site import demo_pages
from orchestration.demo_site.catalogue import make_catalogue
from orchestration.messages.progress import Progress
from orchestration.runner.instance import open_instance
from orchestration.runner.runs import Runner
from orchestration.settings import load_settings
from orchestration.settings.file import settings_file
from tests.orchestration.stage_runs import run_stages, save_shop
from warehouse.cleanup.disk_use import total_size
from warehouse.publish.publishing import publish
from warehouse.store.sites import SiteStore

pytestmark = pytest.mark.xdist_group("housekeeping")

CATALOGUE = make_catalogue()[::2]
KEPT = ("objects", "pairs", "page_html", "price_history", "value_changes", "object_events")


@pytest.fixture(scope="module")
def used_home(new_home, tmp_path_factory):
    home, folder = new_home(), tmp_path_factory.mktemp("saved") / "shop"
    settings_file(home).write_text(
        f"[sites.shop]\nsource = '{folder}'\n\n# Not ours.\n[sites.other]\nsource = '{folder}'\n"
    )
    run_stages(home, save_shop(folder, demo_pages(CATALOGUE)), name="other")
    run_stages(home, folder)
    for cut in ("1.25", "1.10"):
        cheaper = [replace(product, price=Decimal(cut)) for product in CATALOGUE[:10]]
        save_shop(folder, demo_pages([*cheaper, *CATALOGUE[10:]]))
        with open_instance(home, ["shop"]) as instance:
            Runner(home, instance, Progress()).store_sites(["shop"], HarvestConfig(), print)
    raise_alerts(home, load_settings(home))  # until then, the earlier objects are needed
    assert not publish(home).failures
    return home


@pytest.fixture
def copy(used_home, home):
    shutil.copytree(used_home.root, home.root, dirs_exist_ok=True)
    return home


@pytest.fixture
def tables(query):
    return lambda home: {name: query(home, f"from {name} order by all") for name in KEPT}


def run_count(home):
    with open_instance(home, []) as instance:
        return instance.get_runs_count()


def test_a_prune_frees_old_pages_and_runs_and_history_survives_a_rebuild(
    copy, winnow, tables, query
):
    before, size, runs = tables(copy), total_size(copy.sites), run_count(copy)
    assert len(before["price_history"]) == 2 * len(CATALOGUE) + 20
    told = winnow("prune", "--older-than", 0, "--dry-run", home=copy).stdout
    assert "Would free" in told
    assert (total_size(copy.sites), run_count(copy)) == (size, runs)

    winnow("prune", "--older-than", 0, home=copy)
    assert total_size(copy.sites) < 0.85 * size
    assert run_count(copy) == runs / 2
    assert query(copy, "select distinct harvest_id from fetches where site = 'shop'") == [(3,)]
    assert tables(copy) == before
    shutil.rmtree(copy.releases)
    copy.database.unlink()
    publish(copy)
    assert tables(copy) == before
    assert winnow("prune", "--older-than", 0, home=copy).stdout.endswith("Freed 0 bytes.\n")


def test_a_prune_passes_over_a_site_that_is_being_harvested(copy, winnow):
    with SiteStore(copy, "shop").writing() as store:
        size = total_size(store.folder)
        result = winnow("prune", "--older-than", 0, home=copy)
        assert total_size(store.folder) == size
    assert "shop: left for the next prune" in result.stderr


def test_removing_a_site_leaves_the_others_and_their_comments(copy, winnow, tables, query):
    others = {name: [r for r in rows if r[0] == "other"] for name, rows in tables(copy).items()}
    assert all(others[name] for name in ("objects", "page_html", "price_history"))
    assert "Its sites are: other, shop" in winnow("remove", "shoe", home=copy, exit_code=2).stderr
    winnow("remove", "shop", home=copy)
    assert tables(copy) == others
    assert query(copy, "select table_name from duckdb_tables() where schema_name = 'sites'") == [
        ("other",)
    ]
    assert list(load_settings(copy).sites) == ["other"]
    assert "# Not ours." in settings_file(copy).read_text()
    assert [folder.name[:5] for folder in copy.sites.iterdir()] == ["other"]
