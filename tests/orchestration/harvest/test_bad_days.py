"""A bad day at the site, or an edit of the settings, loses no object and moves no price."""

import shutil
from decimal import Decimal
from types import SimpleNamespace

import pytest

from extractors.values.false_pages import UNRENDERED
from orchestration.harvest.indexing.endings import DELISTED, EXCLUDED, SOURCE_CHANGED
from orchestration.harvest.probing import probe_site
from orchestration.harvest.stages import SiteHarvest
from orchestration.harvest.turns import Turns
from orchestration.messages.progress import Progress
from orchestration.settings import SiteSettings
from tests.orchestration.moody_shop import MOODS, Product, serve_moody_shop
from tests.orchestration.stage_runs import run_stages
from warehouse.home import Home
from warehouse.store.history import read_log
from warehouse.store.sites import SiteStore

PRODUCTS = 15
NOT_FOUND = (404, {}, "gone")


@pytest.fixture(scope="module")
def harvested(tmp_path_factory):
    home = Home.at(tmp_path_factory.mktemp("first")).create()
    with serve_moody_shop(PRODUCTS) as server:
        yield SimpleNamespace(home=home, server=server, run=run_stages(home, server.url))


@pytest.fixture
def shop(harvested, tmp_path):
    """The shop as it was, and a copy of the home that has harvested it once."""
    shop, home = harvested.server, Home.at(shutil.copytree(harvested.home.root, tmp_path / "home"))
    shop.products = [Product.numbered(number) for number in range(PRODUCTS)]
    shop.moods, shop.answers, shop.first, shop.home = {}, {}, harvested.run, home
    shop.again = lambda *settings, **flags: run_stages(home, shop.url, *settings, **flags)
    return shop


def logged_since_the_first(run):
    return read_log(run.store).collect().filter(harvest_id=run.harvest_id)


def ends(run):
    rows = logged_since_the_first(run).filter(field="url")
    return sorted(
        rows.filter(rows["value"].is_null()).select("is_change", "reason").rows(), key=str
    )


@pytest.mark.parametrize("mood", MOODS)
def test_a_few_bad_pages_are_unread_and_the_rest_is_published(shop, mood):
    shop.moods = dict.fromkeys(shop.object_paths()[:2], mood)
    shop.products[0].price, shop.products[-1].price = Decimal("150.00"), Decimal("99.00")
    run = shop.again()
    assert (run.outcome, run.action) == ("partial", "reuse")
    assert run.message.startswith(f"2 of the {PRODUCTS} known object pages")
    assert logged_since_the_first(run).select("field", "value").rows() == [("price", "99")]


@pytest.mark.parametrize("mood", ["queue", "unrendered", "cut off"])
def test_a_bad_day_on_most_pages_fails_the_harvest(shop, mood):
    shop.moods = dict.fromkeys(shop.object_paths()[:10], mood)
    run = shop.again()
    assert run.message.startswith("the site is down or blocks the harvest: 10 of the 15")
    assert run.objects.equals(shop.first.objects)


def test_a_probe_takes_a_bad_day_for_no_redesign(shop):
    shop.moods = dict.fromkeys(shop.object_paths(), "no prices")
    with SiteStore(shop.home, "shop").writing() as store:
        probe = probe_site(store, SiteSettings(source=shop.url, delay=0.0, render="never"))
    assert (probe.verdict, probe.reason.rpartition(": ")[2]) == ("blocked", UNRENDERED)


def test_a_new_product_waits_until_its_page_comes_whole(shop):
    shop.products += map(Product.numbered, (20, 21))
    shop.moods = {"/p/20": "cut off", "/p/21": "unrendered"}
    run = shop.again()
    assert run.objects.equals(shop.first.objects)
    assert run.message == "1 of the other pages could not be read (the page is cut off)"
    shop.moods = {}
    assert shop.again().objects.height == PRODUCTS + 2


def test_a_redirect_means_gone_or_moved_if_its_target_says_so(shop):
    shop.products[0].path = "/p/new"
    targets = ["/p/new", "/", "/sorry", "/nowhere"]
    shop.answers = {f"/p/{n}": (302, {"Location": to}, "") for n, to in enumerate(targets)}
    shop.answers["/sorry"] = (200, {}, "<h1>Sorry</h1><p>We no longer sell this.")
    shop.answers["/p/4"] = (301, {"Location": "http://maker.invalid/"}, "")
    run = shop.again()
    assert (run.message, ends(run)) == (None, [(True, None)] * 4)
    assert f"{shop.url}/p/new" in run.objects["url"]


def test_most_products_do_not_leave_for_the_front_page_at_once(shop):
    shop.answers = dict.fromkeys(shop.object_paths()[:10], (302, {"Location": "/"}, ""))
    run = shop.again()
    assert (run.outcome, run.objects.height) == ("failed", PRODUCTS)


def test_dropped_end_tags_and_a_new_widget_hide_no_new_price(shop):
    for product in shop.products:
        product.price -= 100
        html = shop.answer(product.path)[2].removesuffix("</body></html>")
        shop.answers[product.path] = (200, {}, html.replace("</nav>", "{{ cart.count }}</nav>"))
    run = shop.again()
    assert (run.outcome, run.objects["price"].min()) == ("complete", Decimal("20.50"))


def kill_after_the_crawl(shop, **settings):
    site = SiteSettings(**{"source": shop.url, **settings}, delay=0.0, render="never")
    with SiteStore(shop.home, "shop").writing() as store:
        SiteHarvest(store, site, site.extraction_options(1), Progress(), Turns()).read_pages()


def test_a_resumed_crawl_ends_though_it_is_over_a_new_budget(shop):
    shop.moods["/p/0"] = "forbidden"
    kill_after_the_crawl(shop)
    run = shop.again({"max_pages": 2})
    assert (run.outcome, run.objects.height) == ("partial", PRODUCTS)


def test_a_resumed_crawl_brings_back_nothing_that_a_refresh_found_gone(shop):
    kill_after_the_crawl(shop)
    crawl = SiteStore(shop.home, "shop").pointer.open_crawl
    with SiteStore(shop.home, "shop").writing() as store:  # as if killed a moment earlier
        store.set_open_crawl(crawl.model_copy(update={"is_indexed": False}))
    del shop.products[0]
    assert [shop.again(refresh=x).objects.height for x in (True, False)] == [PRODUCTS - 1] * 2


def test_a_resumed_crawl_of_a_new_source_ends_nothing_that_it_missed(shop):
    source, site = f"{shop.url}/?page=2", {"listings": ["/?page=2"], "next_page": "a.none"}
    shop.moods["/p/6"] = "forbidden"  # so that something is left to fetch
    kill_after_the_crawl(shop, **site, source=source)
    assert [run_stages(shop.home, source, site).objects.height for _ in range(2)] == [PRODUCTS, 6]


def test_the_next_harvest_does_not_build_on_one_that_was_held_back(shop):
    shop.answers = dict.fromkeys(shop.object_paths()[1:], NOT_FOUND)
    assert shop.again().is_held_back
    shop.answers = {}
    run = shop.again({"max_pages": 6})
    assert (run.outcome, run.objects.height) == ("partial", PRODUCTS)


@pytest.mark.parametrize(
    "edit", [{"corrections": {"rename": {"weight": "mass"}}}, {"clusterer": "url"}]
)
def test_an_edit_of_the_settings_does_not_excuse_a_broken_site(shop, edit):
    shop.answers = dict.fromkeys(shop.object_paths()[1:], NOT_FOUND)
    for flags in ({}, {"no_crawl": True}):
        run = shop.again(edit, **flags)
        assert (run.is_held_back, run.objects.height) == (True, PRODUCTS)


def test_objects_that_the_user_excludes_end_with_that_reason(shop):
    shop.products[0].price += 1
    run = shop.again({"include": ["/p/0", "/?page=*"], "max_pages": 3})
    assert (run.objects.height, ends(run)) == (1, [(False, EXCLUDED)] * (PRODUCTS - 1))


def test_a_url_that_is_taken_off_the_list_ends_and_a_failing_one_does_not(shop, tmp_path):
    def harvest(paths):
        (tmp_path / "urls.txt").write_text("\n".join(shop.url + path for path in paths))
        return run_stages(shop.home, tmp_path / "urls.txt")

    shop.answers["/short"] = (301, {"Location": "/p/0"}, "")
    assert harvest(["/short", *shop.object_paths()[1:]]).objects.height == PRODUCTS
    shop.answers["/short"] = (403, {}, "no")
    run = harvest(["/short", *shop.object_paths()[2:]])
    assert (run.objects.height, ends(run)) == (PRODUCTS - 1, [(False, DELISTED)])


def test_the_objects_of_a_former_source_end_once_the_new_one_is_read_whole(shop):
    source = f"{shop.url}/?page=3"
    narrow = {"listings": [source], "follow": ".card a", "next_page": "a.none"}
    for edit, flags in (({}, {"refresh": True}), ({"max_pages": 2}, {})):
        assert run_stages(shop.home, source, narrow | edit, **flags).objects.height == PRODUCTS
    run = run_stages(shop.home, source, narrow)
    assert (run.objects.height, ends(run)) == (3, [(False, SOURCE_CHANGED)] * 12)


def test_another_shop_as_the_source_is_no_redesign_and_an_empty_one_is_held_back(shop, open_shop):
    assert run_stages(shop.home, open_shop(0).url).is_held_back
    run = run_stages(shop.home, open_shop(4).url)
    assert (run.objects.height, ends(run)) == (4, [(False, SOURCE_CHANGED)] * PRODUCTS)
    assert not any(change.is_redesign for change in run.store.pointer.changes)
