"""`winnow ui` in a real browser."""

import re
import shutil
import time

import pytest
from playwright.sync_api import expect, sync_playwright

from orchestration.settings import remember_source
from orchestration.settings.file import editing_settings
from warehouse.releases import Release

pytestmark = [pytest.mark.browser, pytest.mark.xdist_group("ui")]

PATIENCE_SECONDS = 400


@pytest.fixture(scope="module")
def home(new_home, saved_shop):
    home = new_home("what? [2026]")
    remember_source(home, str(saved_shop.folder))
    return home


@pytest.fixture(scope="module")
def address(home, serving_ui):
    with serving_ui(home) as served:
        yield served


@pytest.fixture(scope="module")
def chromium():
    found = next(filter(None, map(shutil.which, ["chromium", "chromium-browser"])), None)
    return found or pytest.skip("Chromium is not on the path")


@pytest.fixture(scope="module")
def page(chromium, address):
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=chromium)
        page = browser.new_page(viewport={"width": 2400, "height": 1600}, base_url=address)
        page.route(lambda url: not url.startswith(address), lambda route: route.abort())
        page.set_default_timeout(PATIENCE_SECONDS * 1000)
        yield page
        browser.close()


def test_the_lineage_runs_from_pages_to_scores(page):
    # Only the nodes in view are drawn, and the whole graph is larger than any window.
    page.goto("/assets/site_scores?view=lineage&lineageScope=upstream&lineageDepth=20")
    for name in ("pages", "wrappers", "gold", "snapshots", "stg_pairs", "pair_matches"):
        page.get_by_text(name, exact=True).first.wait_for()
    expect(page.get_by_text("price_history", exact=True)).to_have_count(0)


def test_a_site_harvested_from_the_ui_is_published(page, home, query):
    page.goto("/locations/winnow/jobs/harvest")
    page.get_by_role("button", name="Materialize all").click()
    page.get_by_text("Select a partition or create one").click()
    page.get_by_role("menuitem", name="shop").click()
    page.get_by_text("Launch runs to materialize").click()
    page.get_by_role("button", name=re.compile("^Launch")).click()

    give_up_at = time.monotonic() + PATIENCE_SECONDS
    while not ((release := Release.current(home)) and "shop" in release.revisions):
        assert time.monotonic() < give_up_at, (home.root / "dagster" / "ui.log").read_text()
        page.wait_for_timeout(250)
    assert query(home, "select site, outcome from harvests") == [("shop", "complete")]
    assert not (home.root / "dagster" / ".telemetry").exists()


def test_a_schedule_that_is_set_meanwhile_shows_with_its_next_time(page, home):
    page.goto("about:blank")  # a run's page keeps a core busy
    with editing_settings(home) as (_, document):
        document["sites"]["shop"]["schedule"] = "30 2 1 7 *"
    page.goto("/automation")
    page.get_by_role("link", name="shop_harvest").click()
    page.get_by_text("02:30 AM UTC, on day 1 of the month, only in July").first.wait_for()
    page.get_by_text(re.compile(r"Jul 1\b")).first.wait_for()
