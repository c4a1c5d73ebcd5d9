"""A site with only lists, through the stages, dbt and the commands that read a home."""

import csv
from decimal import Decimal

import pytest

from extractors.wrappers.lists import locating
from orchestration.settings import load_settings
from tests.extractors.lists import card, cards, name, paged, price
from tests.extractors.sites import COLOURS
from tests.extractors.upkeep.test_lists import tiles
from tests.orchestration.stage_runs import run_stages, save_shop
from warehouse.publish.publishing import publish_or_raise

COUNT = 18


def saved(folder, site):
    """With absolute links, as a browser saves a page."""
    pages = {url[-1]: html.replace('="/', '="https://shop.example/') for url, html in site.items()}
    return save_shop(folder, pages)


def reduced(numbers):
    def record(n):
        return card(n, cost='<span class="price">$5.00</span>' if n == 4 else None)

    return cards(numbers, record)


def labelled(numbers):
    return cards(numbers, lambda n: card(n, extra=f"<p><b>Weight:</b> {n + 1} kg</p>"))


@pytest.fixture(scope="module")
def harvested(new_home, tmp_path_factory):
    """First as it is, then reversed on other pages, then with a price cut and a record gone."""
    home, folder = new_home(), tmp_path_factory.mktemp("lists") / "shop"
    sites = [paged(range(COUNT), 6), paged(reversed(range(COUNT)), 5)]
    sites += [paged(range(COUNT - 1), 6, reduced)] * 2
    runs = [run_stages(home, saved(folder, site)) for site in sites]
    gold = folder.with_name("gold.csv")
    with gold.open("w", newline="") as file:
        rows = [(f"https://shop.example/item/{n}", "Weight", f"{n + 1} kg") for n in (0, 1, 99)]
        csv.writer(file).writerows([("url", "label", "value"), *rows])
    scored = saved(folder.with_name("scored"), paged(range(8), layout=labelled))
    run_stages(home, scored, {"gold": str(gold)}, "scored")
    publish_or_raise(home)
    return home, runs


def test_a_new_order_and_other_pages_are_no_change(harvested, query):
    home, runs = harvested
    assert [run.action for run in runs] == ["learn", "reuse", "reuse", "reuse"]
    assert [run.pages_read for run in runs] == [3, 4, 3, 0]
    assert runs[0].objects.drop("source_url").equals(runs[1].objects.drop("source_url"))
    prices = "select price from price_history where site = 'shop' and valid_to is not null"
    assert sorted(query(home, prices)) == [(Decimal(price(4)),), (Decimal(price(COUNT - 1)),)]
    events = "select event, count(*) from object_events where site = 'shop' group by 1 order by 1"
    assert query(home, events) == [("appeared", COUNT), ("gone", 1)]


def test_each_record_is_a_row_of_the_wide_table(harvested, query):
    rows = query(harvested[0], "select title, colour, image_url from sites.shop")
    assert sorted(rows) == sorted(
        (name(n), COLOURS[n % 7], f"https://shop.example/img/{n}.jpg") for n in range(COUNT - 1)
    )


def test_gold_may_name_records(harvested, query):
    scores = (
        "select page_recall, pair_precision, pair_recall from site_scores where site = 'scored'"
    )
    assert query(harvested[0], scores) == [pytest.approx((2 / 3, 1, 2 / 3), abs=0.001)]


def test_explain_and_the_report_show_records(harvested, winnow, tmp_path):
    home, _ = harvested
    assert "Records: each div.card in" in winnow("explain", "shop", home=home).stdout
    told = winnow("explain", "shop", "https://shop.example/item/7", home=home).stdout
    assert "A list of 6 objects" in told
    assert [name(n) in told for n in (6, 7)] == [False, True]
    winnow("report", "--output", tmp_path / "report.html", home=home)
    assert name(0) in (tmp_path / "report.html").read_text()


def test_a_redesigned_list_is_relearned_with_its_ids_and_columns(home, tmp_path):
    before = run_stages(home, saved(tmp_path, paged(range(COUNT), 6)))
    after = run_stages(home, saved(tmp_path, paged(range(COUNT), 9, tiles)))
    assert (after.action, after.outcome, after.fields) == ("relearn", "complete", before.fields)
    assert after.objects.drop("source_url").equals(before.objects.drop("source_url"))


def test_the_records_of_a_page_that_cannot_be_read_are_not_gone(home, tmp_path, monkeypatch):
    site = paged(range(COUNT), 6)
    run_stages(home, saved(tmp_path, site))
    monkeypatch.setattr(locating, "MAX_RECORDS", 6)
    longer = dict(zip(list(site)[2:], paged(range(12, 19)).values(), strict=True))
    run = run_stages(home, saved(tmp_path, site | longer))
    assert (run.outcome, run.objects.height) == ("partial", COUNT)


def test_the_choice_of_objects_is_remembered(home, winnow, query, saved_shop):
    winnow("harvest", saved_shop.folder, "--objects", "lists", home=home)
    assert load_settings(home).sites["shop"].objects == "lists"
    assert query(home, "select bool_and(url != source_url) from objects") == [(True,)]
