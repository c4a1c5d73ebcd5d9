"""Homes that are shared, moved, or of another format."""

import shutil

import duckdb
import pytest

from orchestration.cli import main
from orchestration.demo_site import demo_pages
from orchestration.runner.instance import open_instance
from orchestration.settings import load_settings, remember_source
from tests.faults.children import Child, Command, Moment
from tests.faults.shop import (
    CATALOGUE,
    HARVEST,
    contents,
    leftovers,
    product_url,
    published,
    published_cuts,
    read_tables,
    store,
)
from tests.orchestration.stage_runs import run_stages, save_shop
from warehouse import WarehouseError, connect
from warehouse.home import FORMAT_VERSION, Home

pytestmark = pytest.mark.xdist_group("sharing")


def test_harvests_at_once_all_get_published_while_readers_keep_their_view(
    used, shop, old, query, tmp_path
):
    other = Command("harvest", save_shop(tmp_path / "other", demo_pages(CATALOGUE)))
    with (
        connect(used.root) as reader,
        duckdb.connect(used.database, read_only=True) as notebook,
        Child(used, store, Moment("extraction")) as first,
    ):
        first.reach_moment()
        with Child(used, HARVEST) as second, Child(used, other, Moment("dbt")) as third:
            second.wait_to_hear("waiting for another harvest of this site")
            # This build began before the shop's harvests ended, and ends after them.
            third.reach_moment()
            first.resume()
            second.wait_to_hear("shop: complete")
            assert published(used) == old
            third.resume()
            for child in (first, second, third):
                assert child.finish() == 0, child.said
        assert [read_tables(reader), read_tables(notebook)] == old

    assert published_cuts(used) == [1, 1]
    assert query(used, "select site, list(outcome) from harvests group by site order by site") == [
        ("other", ["complete"]),
        ("shop", ["complete"] * 3),
    ]
    assert set(query(used, "select title from sites.other")) >= {(p.title,) for p in CATALOGUE}
    assert leftovers(used) == []


def test_a_moved_home_keeps_its_sources_runs_and_history(used, shop):
    urls = [product_url(shop, number) for number in range(len(CATALOGUE))]
    (used.root / "urls.txt").write_text("\n".join(urls))
    save_shop(used.root / "saved", demo_pages(CATALOGUE))
    names = [remember_source(used, str(used.root / name)) for name in ("urls.txt", "saved")]

    def harvest(home):
        sites = load_settings(home).sites
        return [run_stages(home, sites[name].source, name=name) for name in names]

    before = harvest(used)
    moved = Home.at(used.root.rename(used.root.with_name("moved")))
    (moved.root / "urls.txt").write_text("\n".join(urls[1:]))
    for old, new in zip(before, harvest(moved), strict=True):
        assert (new.outcome, new.action) == ("complete", "reuse")
        still_listed = old.objects.remove(url=urls[0])
        assert set(new.objects["object_id"]) == set(still_listed["object_id"])
    with open_instance(moved, []) as instance:
        assert [len(instance.all_logs(run.run_id)) > 0 for run in instance.get_runs()] == [True] * 2
    assert not used.root.exists()


COMMANDS = {
    "harvest": [[], ["shop"]],
    "extract": [["page.html", "--site", "shop"]],
    "explain": [["shop"]],
    "sql": [["select 1"]],
    "export": [["shop", "shop.csv"]],
    "audit": [["sample", "sheet.csv"], ["load", "sheet.csv"]],
    "watch": [[], ["shop", "--drop", "5"]],
    "remove": [["shop", "--yes"]],
}


def test_every_command_refuses_a_home_of_a_newer_format_untouched(
    used, winnow, monkeypatch, tmp_path
):
    monkeypatch.chdir(tmp_path)
    (used.root / "format-version").write_text(f"{FORMAT_VERSION + 1}\n")
    shutil.rmtree(used.locks)
    before = contents(used.root)
    for name in main.commands.keys() - {"match"}:  # it has no home
        for arguments in COMMANDS.get(name, [[]]):
            said = winnow(name, *arguments, home=used, exit_code=2).stderr
            assert f"has format '{FORMAT_VERSION + 1}'" in said, name
    with pytest.raises(WarehouseError, match="Upgrade Winnow"):
        connect(used.root)
    assert contents(used.root) == before
