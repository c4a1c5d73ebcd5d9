"""Matches in a home: its tables, their ids over time, the user's rulings, and undercuts."""

from decimal import Decimal
from types import SimpleNamespace

import pytest

from orchestration.alerts.raising import raise_alerts
from orchestration.matching.updating import update_matches
from orchestration.messages.progress import Progress
from orchestration.settings import load_settings, remember_source
from orchestration.settings.file import settings_file
from tests.extractors.sites import json_ld
from tests.orchestration.stage_runs import run_stages, save_shop
from warehouse.publish.publishing import publish_or_raise
from warehouse.store.matches import matches_file, read_matches

KETTLE, LAMP, TENT = "Varda KT450X kettle", "Quillon LM20 desk lamp", "Northwold Rowan tent"
SHIRT = "Tussock Alder shirt"


def product_page(site, title, price, currency):
    """`price` may be a dict of sizes' prices. A negative one is sold out."""

    def sold(amount):
        stock = "InStock" if amount > 0 else "OutOfStock"
        return {"price": abs(amount), "priceCurrency": currency, "availability": stock}

    thing = {"@type": "Product", "name": title}
    if isinstance(price, dict):
        sizes = [{**thing, "size": size, "offers": sold(its)} for size, its in price.items()]
        thing, price = thing | {"@type": "ProductGroup", "hasVariant": sizes}, min(price.values())
    else:
        thing["offers"] = sold(price)
    return f"""<title>{title}</title><link rel="canonical" href="{url(site, title)}">
        {json_ld(thing)}<h1>{title}</h1><p class="price">{abs(price)}.00 {currency}</p>"""


def url(site, title):
    return f"https://{site}.example/{title.split()[-1]}"


@pytest.fixture
def shops(home, tmp_path):
    def stock(site, prices, currency="EUR"):
        pages = {title: product_page(site, title, its, currency) for title, its in prices.items()}
        folder = save_shop(tmp_path / site, pages)
        remember_source(home, str(folder), site)
        assert run_stages(home, folder, name=site).objects.height == len(prices)

    def update():
        return update_matches(home, load_settings(home).matching, Progress())

    def ids():
        update()
        return {row[:2]: row[2] for row in read_matches(home)["site", "title", "product_id"].rows()}

    def alerts():
        update()
        raised = raise_alerts(home, load_settings(home))
        assert raised.problems == []
        return [(site, alert.message) for site, alert in raised.alerts if alert.kind == "undercut"]

    def set_matching(text):
        own = settings_file(home).read_text().partition("\n[matching]")[0]
        settings_file(home).write_text(f"{own}\n[matching]\n{text}\n")

    return SimpleNamespace(
        home=home, stock=stock, update=update, ids=ids, alerts=alerts, set_matching=set_matching
    )


def test_prices_are_compared_within_a_currency_and_among_what_can_be_bought(shops, query, winnow):
    shops.stock("a", {KETTLE: 30, LAMP: 20, TENT: 99, SHIRT: {"S": 10, "M": 12}})
    shops.stock("b", {KETTLE.upper(): 24, LAMP: -15, SHIRT: {"M": 9, "L": 14}})
    shops.stock("c", {KETTLE: 25}, "USD")

    def compared():
        shops.update()
        publish_or_raise(shops.home)
        columns = "lower(title), site, lowest_price, lowest_site, price_rank, gap_percent"
        return query(shops.home, f"select {columns} from price_comparison order by 1, 2")

    assert compared() == [
        ("quillon lm20 desk lamp", "a", 20, "a", 1, 0),
        ("quillon lm20 desk lamp", "b", 20, "a", None, -25),
        ("tussock alder shirt (m)", "a", 9, "b", 2, 33.3),
        ("tussock alder shirt (m)", "b", 9, "b", 1, 0),
        ("varda kt450x kettle", "a", 24, "b", 2, 25),
        ("varda kt450x kettle", "b", 24, "b", 1, 0),
        ("varda kt450x kettle", "c", 25, "c", 1, 0),
    ]
    assert query(shops.home, "select count(*), count(confidence) from matches") == [(10, 7)]
    shops.set_matching("rates = { EUR = 1, usd = 0.8 }")
    assert compared()[-3:] == [
        ("varda kt450x kettle", "a", Decimal(20), "c", 3, 50),
        ("varda kt450x kettle", "b", Decimal(20), "c", 2, 20),
        ("varda kt450x kettle", "c", Decimal(25), "c", 1, 0),
    ]
    winnow("remove", "c", home=shops.home)
    assert query(shops.home, "select distinct site from matches order by 1") == [("a",), ("b",)]
    assert query(shops.home, "from price_comparison where lowest_site = 'c'") == []


def test_only_what_changed_is_done_again(shops):
    shops.stock("b", {KETTLE: 30, LAMP: 20})
    assert shops.update().action == "nothing: it takes two sites"
    assert not matches_file(shops.home).exists()
    shops.stock("c", {KETTLE: 24, LAMP: 20})
    assert shops.update().action == "matched all offers"
    shops.stock("c", {KETTLE: 24, LAMP: 20})
    assert shops.update().action == "nothing: no offer has changed"
    shops.stock("c", {KETTLE: 22, LAMP: 20})
    assert shops.update().action == "brought the prices up to date"
    assert 22 in read_matches(shops.home)["price"]


def test_a_product_keeps_its_id_as_offers_come_and_go(shops):
    shops.stock("b", {KETTLE: 30, LAMP: 20, TENT: 90})
    shops.stock("c", {KETTLE: 24, LAMP: 20})
    first = shops.ids()
    assert first["b", KETTLE] == first["c", KETTLE] != first["b", LAMP]
    shops.stock("a", {KETTLE: 28, TENT: 80})
    shops.stock("b", {LAMP: 20, TENT: 90})
    later = shops.ids()
    assert later["a", KETTLE] == later["c", KETTLE] == first["b", KETTLE]
    assert later["a", TENT] == first["b", TENT]


def test_the_settings_have_the_last_word_and_their_slips_are_told(shops):
    shops.stock("a", {KETTLE: 30, TENT: 90, SHIRT: {"S": 10, "M": 12}})
    shops.stock("b", {KETTLE: 24, LAMP: 20})
    shops.set_matching(f"""different = [["{url("a", KETTLE)}", "{url("b", KETTLE)}/"]]
        same = [["{url("a", TENT)}", "{url("b", LAMP)}", "{url("a", SHIRT)}", "https://x.example/"]]""")
    ids = shops.ids()
    assert ids["a", KETTLE] != ids["b", KETTLE]
    assert ids["a", TENT] == ids["b", LAMP]
    assert shops.update().problems == [
        "matching.same: no matched site has https://x.example/",
        "matching.same: https://a.example/shirt has 2 variants: add a space and the variant_id",
    ]


def test_a_home_past_the_limit_says_so_and_can_choose_its_sites(shops, monkeypatch):
    monkeypatch.setattr("orchestration.matching.updating.MAX_OFFERS", 4)
    for site in "abc":
        shops.stock(site, {KETTLE: 30, LAMP: 20})
    (problem,) = shops.update().problems
    assert "over 4 offers" in problem
    shops.set_matching('sites = ["a", "c"]')
    assert {site for site, _ in shops.ids()} == {"a", "c"}


def test_an_undercut_raises_one_alert_until_it_changes(shops, winnow):
    shops.stock("a", {KETTLE: 100, LAMP: 20})
    shops.stock("b", {KETTLE: 95, LAMP: 10})
    shops.update()
    added = winnow("watch", "a", "--undercut", "10", home=shops.home)
    assert "Offers that are undercut already, which raises no alert: 1" in added.stderr

    def alerts_at(price):
        shops.stock("b", {KETTLE: price, LAMP: 10})
        return shops.alerts()

    assert alerts_at(95) == []
    assert alerts_at(90) == [("a", f"{KETTLE} is 10% cheaper at b: 90 EUR against 100 EUR")]
    assert shops.alerts() == alerts_at(80) == alerts_at(-70) == []
    assert len(alerts_at(80)) == 1
    shops.stock("c", {KETTLE: 50, LAMP: 5}, "USD")
    assert shops.alerts() == []
