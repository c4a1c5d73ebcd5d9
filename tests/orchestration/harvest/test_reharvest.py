"""Harvesting a site again: what is reused, what counts as gone, and what is held back."""

import json
from dataclasses import replace
from decimal import Decimal

import pytest

from orchestration.demo_site import demo_pages, serve_demo, server
from orchestration.demo_site.catalogue import make_catalogue
from orchestration.demo_site.paths import product_path
from orchestration.demo_site.site import article
from orchestration.harvest.stages import HarvestFailed, SiteHarvest
from orchestration.harvest.turns import Turns
from orchestration.messages.progress import Progress
from orchestration.settings import SiteSettings, remember_source
from tests.orchestration.stage_runs import run_stages, save_shop
from warehouse.home import Home
from warehouse.publish.publishing import publish_or_raise
from warehouse.store.sites import SiteStore

CATALOGUE = make_catalogue()[::2]
FIRST, *OTHERS = CATALOGUE
CHEAPER = [replace(FIRST, price=Decimal("1.25")), *OTHERS]
ROBOT_CHECK = "<title>Are you a robot?</title><h1>Are you a robot?</h1><p>Solve the captcha."


@pytest.fixture
def bare_home(tmp_path):
    return Home.at(tmp_path / "home").create()


@pytest.fixture
def shop(bare_home):
    with serve_demo(catalogue=CATALOGUE) as served:
        served.again = lambda *settings, **flags: run_stages(
            bare_home, served.url, *settings, **flags
        )
        served.first = served.again()
        served.address = lambda product: served.url.rstrip("/") + product_path(product)
        yield served


@pytest.fixture
def answer_with(monkeypatch):
    """Makes the shop answer some paths with a status and no page."""

    def answer(status, paths):
        serve = server._Handler.do_GET
        monkeypatch.setattr(
            server._Handler,
            "do_GET",
            lambda self: self.send_error(status) if self.path in paths else serve(self),
        )

    return answer


def test_an_unchanged_site_is_not_extracted_again_and_adds_almost_nothing(shop):
    def stored():
        return {path: path.stat().st_size for path in shop.first.store.folder.glob("*/*.*")}

    shop.again()
    before = stored()
    again = shop.again()
    assert (again.outcome, again.action, again.pages_read) == ("complete", "reuse", 0)
    added = {path.name: size for path, size in stored().items() if path not in before}
    assert len(added) == 3, "only the fetches, the times of the pages and the harvest's record"
    assert sum(added.values()) < 30_000


def test_only_changed_pages_are_extracted_and_the_result_is_that_of_a_whole_extraction(shop):
    shop.show(CHEAPER)
    again = shop.again()
    assert again.action == "reuse"
    assert 0 < again.pages_read < len(CATALOGUE) / 2
    assert again.objects.filter(url=shop.address(FIRST))["price"].item() == Decimal("1.25")
    whole = shop.again(no_crawl=True)
    assert (whole.kind, whole.pages_read) == ("stored", len(CATALOGUE))
    assert whole.objects.equals(again.objects)
    assert whole.pairs.equals(again.pairs)
    assert whole.store.pointer.changes == []


def test_an_object_is_gone_only_when_its_own_url_says_so(shop):
    page = shop.content[product_path(FIRST)]
    shop.show(OTHERS)
    assert shop.again({"max_pages": 5}).objects.height == len(CATALOGUE)
    shop.content[product_path(FIRST)] = page
    unlinked = shop.again()
    assert shop.address(FIRST) in unlinked.asked
    assert unlinked.objects.height == len(CATALOGUE)
    shop.show(OTHERS)
    gone = shop.again()
    assert set(gone.objects["url"]) == set(map(shop.address, OTHERS))
    assert set(gone.pairs["url"]) == set(gone.objects["url"])


def test_a_refresh_asks_for_the_known_or_the_watched_objects_alone(shop):
    shop.show([*CHEAPER, make_catalogue()[1]])
    watched = {"refresh_scope": "watched", "watches": [{"url": shop.address(FIRST), "below": 5}]}
    narrow = shop.again(watched, refresh=True)
    assert set(narrow.asked) == {f"{shop.url}robots.txt", shop.address(FIRST)}
    assert narrow.objects["price"].min() == Decimal("1.25")
    wide = shop.again(refresh=True)
    assert set(wide.asked) == {f"{shop.url}robots.txt", *map(shop.address, CATALOGUE)}
    assert (wide.kind, wide.outcome, wide.objects.height) == ("refresh", "complete", len(CATALOGUE))


def test_a_refresh_of_watched_objects_relearns_from_all_of_them(shop):
    shop.show(CATALOGUE, redesigned=True)
    watches = [{"url": shop.address(product), "below": 5} for product in CATALOGUE[:5]]
    again = shop.again({"refresh_scope": "watched", "watches": watches}, refresh=True)
    assert set(again.asked) >= set(map(shop.address, CATALOGUE))
    assert (again.action, again.objects.height) == ("relearn", len(CATALOGUE))


def test_an_outage_of_most_object_pages_fails_and_that_of_a_few_is_partial(shop, answer_with):
    answer_with(403, {product_path(FIRST)})
    few = shop.again()
    assert few.outcome == "partial"
    assert few.message.startswith(f"1 of the {len(CATALOGUE)} known object pages")
    answer_with(403, set(map(product_path, CATALOGUE)))
    most = shop.again()
    assert most.outcome == "failed"
    assert most.message.startswith("the site is down or blocks the harvest")
    for run in (few, most):
        assert run.objects.equals(shop.first.objects)
        assert run.store.pointer.changes == []
    assert most.store.pointer.open_crawl is None


def test_a_wall_in_saved_pages_is_no_redesign_and_loses_nothing(bare_home, tmp_path):
    pages = demo_pages(CATALOGUE)
    first = run_stages(bare_home, save_shop(tmp_path / "shop", pages))
    one = run_stages(
        bare_home, save_shop(tmp_path / "shop", pages | {product_path(FIRST): ROBOT_CHECK})
    )
    every = run_stages(bare_home, save_shop(tmp_path / "shop", dict.fromkeys(pages, ROBOT_CHECK)))
    stored = run_stages(bare_home, tmp_path / "shop", no_crawl=True)
    assert [run.outcome for run in (one, every, stored)] == ["partial", "failed", "partial"]
    assert all(run.objects.equals(first.objects) for run in (one, every, stored))
    assert stored.store.pointer.changes == []


def test_a_result_that_loses_nearly_all_waits_until_it_is_accepted_or_lapses(shop):
    def close_down():
        closed = (server._HTML, article("Spring is coming", ["We are taking stock."]))
        shop.content = {path: closed for path in shop.content if path == "/"}

    close_down()
    held = shop.again()
    assert (held.outcome, held.is_held_back) == ("failed", True)
    assert "--accept" in held.message
    assert held.objects.equals(shop.first.objects)
    shop.show(CATALOGUE)
    back = shop.again()
    assert (back.outcome, back.store.pointer.held_back.files) == ("complete", {})
    close_down()
    shop.again()
    accepted = shop.again(accept=True)
    assert (accepted.outcome, accepted.asked, accepted.objects.height) == ("complete", [], 0)


def test_relearning_an_unchanged_site_is_no_event(shop):
    again = shop.again(relearn=True)
    assert (again.action, again.store.pointer.changes) == ("relearn", [])
    assert again.objects.equals(shop.first.objects)
    assert again.fields == shop.first.fields


def test_a_redesign_keeps_columns_ids_and_corrections(bare_home):
    corrections = {"corrections": {"rename": {"weight": "mass"}, "drop": ["warranty"]}}
    with serve_demo(catalogue=CATALOGUE) as shop:
        before = run_stages(bare_home, shop.url, corrections)
        shop.show(CATALOGUE, redesigned=True)
        after = run_stages(bare_home, shop.url, corrections)
        later = run_stages(bare_home, shop.url, corrections)
    assert (after.action, later.action) == ("relearn", "reuse")
    assert set(after.fields) == set(before.fields)
    assert after.objects["object_id"].equals(before.objects["object_id"])
    masses = [run.pairs.filter(field="mass").select("url", "value") for run in (before, after)]
    assert masses[0].height > 0
    assert masses[0].equals(masses[1])
    (change,) = later.store.pointer.changes
    old, new = (later.store.folder / file for file in (change.old_wrapper, change.new_wrapper))
    assert json.loads(old.read_text()) != json.loads(new.read_text())


def test_a_worse_wrapper_is_one_held_back_redesign_in_the_tables(home, winnow, query, tmp_path):
    pages, folder = demo_pages(CATALOGUE), tmp_path / "shop"
    remember_source(home, str(save_shop(folder, pages)))
    run_stages(home, folder)
    bare = {product_path(p): article(p.title, [p.description]) for p in CATALOGUE}
    run_stages(home, save_shop(folder, pages | bare))
    assert "held back, because" in run_stages(home, folder).message
    publish_or_raise(home)
    changes = "select change_id, harvest_id, is_held_back from template_changes"
    assert query(home, changes) == [(2, 3, True)]
    assert query(home, "select count(price) from objects") == [(len(CATALOGUE),)]
    price = (
        "select change, coverage_before, coverage_after from field_changes where field = 'price'"
    )
    assert query(home, price) == [("lost", 1.0, 0.0)]
    result = winnow("harvest", "shop", "--accept", home=home)
    assert "shop: redesigned: " in result.stdout
    assert query(home, changes) == [(2, 4, False)]
    assert query(home, "select count(price) from objects") == [(0,)]


def test_a_refresh_needs_known_objects_and_a_crawl(home, winnow):
    assert "give one" in winnow("harvest", "--refresh", "--no-crawl", home=home, exit_code=2).stderr
    with SiteStore(home, "shop").writing() as store:
        site = SiteSettings(source=str(home.root))
        run = SiteHarvest(
            store, site, site.extraction_options(1), Progress(), Turns(), refresh=True
        )
        with pytest.raises(HarvestFailed, match="no objects are known yet"), run.stage():
            run.read_pages()
