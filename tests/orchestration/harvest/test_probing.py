"""The probe, against the demo shop on loopback."""

from collections import Counter
from http import HTTPStatus

import polars as pl
import pytest

from extractors.errors import InputError
from orchestration.demo_site import serve_demo
from orchestration.demo_site.catalogue import make_catalogue, with_price_cuts
from orchestration.harvest.probing import PROBE_PAGES, probe_site, sample_urls
from orchestration.settings import SiteSettings, load_settings, remember_source
from tests.orchestration.stage_runs import run_stages
from warehouse.store.sites import SiteStore

pytestmark = pytest.mark.xdist_group("probing")


@pytest.fixture(scope="module")
def harvested(new_home):
    home = new_home()
    with serve_demo() as server:
        run_stages(home, server.url, name=remember_source(home, server.url, "shop"))
        yield home, server


@pytest.fixture
def shop(harvested):
    yield harvested[1]
    harvested[1].show(make_catalogue())


@pytest.fixture
def probe(harvested):
    def run():
        home = harvested[0]
        settings = load_settings(home).sites["shop"].model_copy(update={"delay": 0, "max_pages": 3})
        with SiteStore(home, "shop").writing() as store:
            return probe_site(store, settings)

    return run


@pytest.fixture
def answer(shop, monkeypatch):
    """Has the shop answer paths that start so with a bare status, and lists what was asked."""
    serve, asked = shop.RequestHandlerClass.do_GET, []

    def patch(prefix=None, status=None, location=None):
        def do_get(handler):
            asked.append(handler.path)
            if handler.path == "/robots.txt" or not (prefix and handler.path.startswith(prefix)):
                return serve(handler)
            handler.send_response(status)
            if location:
                handler.send_header("Location", location)
            return handler.end_headers()

        monkeypatch.setattr(shop.RequestHandlerClass, "do_GET", do_get)
        return asked

    return patch


def test_new_prices_fit_and_the_probe_stores_only_its_verdict(harvested, shop, probe, answer):
    def files():
        folder = SiteStore(harvested[0], "shop").folder
        found = (p for p in folder.rglob("*.*") if p.parent.name != "probes")
        return {path: path.stat().st_mtime_ns for path in found}

    before, asked = files(), answer()
    shop.show(with_price_cuts(shop.catalogue))
    assert [(p.verdict, p.changed_since) for p in (probe(), probe())] == [("fits", None)] * 2
    products = [path for path in asked if path != "/robots.txt"]
    assert len(products) == len(set(products)) == 2 * PROBE_PAGES
    assert all(path.startswith("/products/") for path in products)
    assert files() == before


def test_a_redesign_is_one_change_across_probes_and_an_outage(shop, probe, answer):
    assert probe().changed_since is None
    shop.show(shop.catalogue, redesigned=True)
    first = probe()
    answer("/", HTTPStatus.FORBIDDEN)
    blocked = probe()
    answer()
    later = probe()
    assert [p.verdict for p in (first, blocked, later)] == ["redesigned", "blocked", "redesigned"]
    assert later.changed_since == first.probed_at


@pytest.mark.parametrize(
    ("prefix", "status", "location", "verdict"),
    [
        ("/products/", 404, None, "moved"),
        ("/products/", 301, "/shop/tents", "moved"),
        ("/products/t", 410, None, "fits"),
        ("/", 404, None, "blocked"),
        ("/products/", 403, None, "blocked"),
        ("/products/", 302, "/login", "blocked"),
    ],
)
def test_only_a_site_that_is_up_can_have_moved(probe, answer, prefix, status, location, verdict):
    probe()
    answer(prefix, status, location)
    found = probe()
    assert (found.verdict, bool(found.changed_since)) == (verdict, verdict == "moved")


def test_a_site_that_was_never_harvested_cannot_be_probed(home, shop):
    with pytest.raises(InputError, match="harvest it first"):
        probe_site(SiteStore(home, "new"), SiteSettings(source=shop.url))


@pytest.mark.parametrize(("sizes", "probes"), [([100, 15, 2], 12), ([1] * 50, 3), ([7], 1)])
def test_samples_spread_over_the_templates_and_come_round_to_every_page(sizes, probes):
    rows = [(f"{t}/{n}", str(t), True) for t, size in enumerate(sizes) for n in range(size)]
    columns = ["url", "template_id", "is_object_page"]
    pages = pl.DataFrame([*rows, ("list/1", "list", False)], columns, orient="row")
    samples = [sample_urls(pages, number) for number in range(probes)]
    assert {url for sample in samples for url in sample} == {row[0] for row in rows}
    for sample in samples:
        assert len(set(sample)) == min(PROBE_PAGES, len(rows))
        assert len(Counter(url.split("/")[0] for url in sample)) == min(PROBE_PAGES, len(sizes))
