"""The report on sites that were harvested several times."""

import lxml.html
import pytest

from tests.extractors.lists import name, price
from tests.orchestration.report.reports import PHONE, cut_off, report_after
from tests.orchestration.report.shops import COUNT, LONG_NAME, SITES, harvest_all, title
from warehouse.home import Home


@pytest.fixture(scope="module")
def shops(new_home, tmp_path_factory, winnow):
    harvest_all(home := new_home(), tmp_path_factory.mktemp("shops"))
    winnow("report", home=home)
    return home


def section(report, heading):
    (found,) = lxml.html.parse(report).xpath("//section[.//h2 = $heading]", heading=heading)
    return found


@pytest.fixture
def shown(shops):
    return lambda heading: section(shops.root / "report.html", heading)


def text(element):
    return " ".join(element.text_content().split())


def texts(element, kind):
    return [text(found) for found in element.find_class(kind)]


def rows(element, kind):
    """The cells of the tables of that class, less their URLs."""
    for url in element.xpath(".//td/*[contains(@class, 'url')]"):
        url.drop_tree()
    tables = element.find_class(kind)
    return [[text(cell) for cell in row] for table in tables for row in table.iter("tr")]


def marks(site):
    page = lxml.html.fromstring(site.find(".//iframe").get("srcdoc"))
    return [(mark.get("data-label"), text(mark)) for mark in page.iter("mark")]


def test_coverage_is_todays(shops, shown, query, winnow):
    learned = "select coverage from fields where site = 'shop' and field = 'fabric'"
    assert query(shops, learned) == [(1,)]
    fields = [text(field) for field in shown("shop").iter("li")]
    assert {"fabric text learned at 100% 25%", "weight g 100%"} <= set(fields)
    told = [
        " ".join(line.split()) for line in winnow("explain", "shop", home=shops).stdout.split("\n")
    ]
    for start in (
        "fabric text 25% (learned at 100%) 0.",
        "weight number (g) 100% 0.",
        "price number 100% 0.",
        "article 25% (learned at 100%) repeats",
    ):
        assert any(line.startswith(start) for line in told), start


def test_every_recent_price_change_has_a_row(shown):
    _, last, *others, first = rows(shown("shop"), "moves")
    assert last == [title(0), "150.00 USD", "120.00 USD", "-20.0%", "2026-03-03 00:00"]
    assert first[:4] == [f"{title(0)} changed again", "100.00 USD", "150.00 USD", "+50.0%"]
    assert others[0] == [LONG_NAME, "200.00 USD", "250.00 USD", "+25.0%", "2026-03-02 00:00"]
    assert [row[0] for row in others] == [title(n) for n in range(1, COUNT)]
    assert "30 days up to 2026-03-03" in text(shown("shop"))


def test_a_chart_names_the_last_change(shown):
    captions = [text(caption) for caption in shown("shop").iter("figcaption")]
    assert len(captions) == 12
    assert captions[1] == f"{title(0)} 150.00 → 120.00 USD -20.0% 2026-03-03"


def test_what_is_left_out_is_counted_and_its_sql_works(shops, winnow, query, tmp_path, monkeypatch):
    monkeypatch.setattr("orchestration.report.rows.MAX_ROWS", 40)
    sql = """
        delete from price_history;
        insert into price_history by name
        select 'shop' as site, n::text as object_id, 'url' as url, 10 + day as price,
            date '2026-03-03' - day as valid_from, if(n = 0 and day = 0, '/kg', null) as price_unit
        from range(45) as objects (n), unnest([0, 30, 31, 32]) as days (day)
    """
    report = report_after(sql, shops, winnow, tmp_path)
    site = section(report, "shop")
    assert len([row for row in rows(site, "moves") if row[0] != "Name"]) == 40
    recent, older = site.find_class("left-out")
    assert text(recent[0]) == "Recent changes left out: 50. This SQL gives all 90."
    assert text(older[0]) == "Older changes left out: 45. This SQL gives all 135."
    copy = Home.at(report.parent)
    assert [len(query(copy, each[1].text)) for each in (recent, older)] == [90, 135]
    assert query(
        copy, f"select price_unit from ({recent[1].text}) where change_percent is null"
    ) == [("/kg",)]


def test_sample_rows_have_prices_and_units(shown):
    heads, _, first, *_ = rows(shown("shop"), "objects")
    cells = dict(zip(heads, first, strict=True))
    n = int(cells["poles"]) - 2
    assert cells["weight"] == f"{1000 + 111 * n} g"
    assert cells["price"] == f"{150 + 100 * n if n else 120:,}.00 USD"
    assert [head for head in heads if "guessed" in head] == ["colour guessed"]


def test_a_rare_price_is_in_the_sample_and_an_empty_column_is_not(
    shops, winnow, tmp_path, monkeypatch
):
    monkeypatch.setattr("orchestration.report.site.sample_objects.SAMPLE_COLUMNS", 3)
    sql = "update sites.shop set weight = null, fabric = null, price = if(poles = 9, price, null)"
    table = rows(section(report_after(sql, shops, winnow, tmp_path), "shop"), "objects")
    assert table[0] == ["price", "sku", "poles"]
    assert table[1:3] == [[title(7)], ["850.00 USD", "TENT-7007", "9"]]


def test_a_price_with_a_label_is_highlighted_as_the_price(shown):
    site = shown("shop")
    values = dict(row for row in rows(site, "values") if len(row) == 2)
    assert ("price, currency, Our price", values["Our price"]) in marks(site)


def test_a_list_site_shows_its_records(shown):
    site = shown("list")
    (said,) = texts(site, "lists")
    assert "records of lists" in said and "Records: 12. List pages: 2." in said
    assert texts(shown("shop"), "lists") == []
    assert "Records in its list: 6." in text(site)
    assert marks(site)[:2] == [("title", name(6)), ("price, currency", f"${price(6)}")]
    values = rows(site, "values")
    assert values[:2] == [["Record 1"], ["title", name(6)]]
    assert values[values.index(["From the page's code, so not highlighted"]) + 1][0] == "image"


def test_variants_are_counted_and_sampled_and_their_prices_followed(shown):
    site = shown("rival")
    assert "Variants: 12. Objects that have some: 6 of 6." in text(site)
    assert "size (2)" in text(site)
    heads, (yurt,), small, large, *_ = rows(site, "variants")
    n = int(yurt.removeprefix("Yurt "))
    assert heads == ["Options", "price", "sku"]
    assert small == ["size: Small", f"1,20{n}.00 USD", f"R{n}-Small"]
    assert large[0] == "size: Large"
    assert rows(site, "moves")[1:] == [
        ["Yurt 0 · Large", "1,500.00 USD", "1,800.00 USD", "+20.0%", "2026-03-04 00:00"]
    ]


def test_a_dataset_shows_how_each_site_fills_it(shown):
    dataset = shown("Dataset tents")
    assert f"6 from rival, {COUNT} from shop." in text(dataset)
    *_, mass, weight, isbn, _ = rows(dataset, "choices")
    assert mass[:3] == ["weight_kg number", "rival", "100%"] and "'Mass'" in mass[4]
    assert weight[1] == "shop" and "'Weight'" in weight[4]
    assert isbn[2] == "0%" and isbn[4].startswith("nothing fits")
    heads, *sample = rows(dataset, "objects")
    assert heads == ["title", "price", "weight_kg", "isbn"]
    assert sample[::2] == [["rival"]] * 3 + [["shop"]] * 3
    n = int(sample[1][0].removeprefix("Yurt "))
    assert sample[1][1:] == [str(1200 + n), str(20 + n), ""]
    assert "not read yet" in text(shown("Dataset books"))


@pytest.mark.parametrize(
    ("site", "said"),
    [
        (
            "broken",
            "where there were 12. The tables and this report still show the last good data.",
        ),
        ("new", "the dataset books requires 90%. The tables have nothing of this site yet."),
    ],
)
def test_a_held_back_result_is_told_once(shown, site, said):
    (banner,) = texts(shown(site), "doubt")
    assert said in banner and banner.endswith(f"{site} --accept")
    whole = text(shown(site))
    assert (whole.count("held back"), whole.count("--accept")) == (1, 1)
    assert "No objects" not in whole


def test_later_harvests_and_a_damaged_site(shops, winnow, tmp_path):
    sql = """
        insert into harvests by name select *, 9 as harvest_id, current_date as started_at from (
            values ('broken', 'failed', 'HTTP 500'), ('new', 'complete', null)
        ) as later (site, outcome, message);
        drop table sites.rival;
    """
    report = report_after(sql, shops, winnow, tmp_path)
    failed, held = texts(section(report, "broken"), "doubt")
    assert "HTTP 500" in failed and "held back" in held
    assert texts(section(report, "new"), "doubt") == []
    damaged = section(report, "rival")
    assert "The sample objects cannot be shown: The table of 'rival'" in text(damaged)
    assert rows(damaged, "variants") and rows(section(report, "shop"), "objects")


@pytest.mark.browser
def test_a_phone_shows_everything_and_leads_back(shops, show):
    tab = show(shops.root / "report.html")
    for size in ({"width": 1000, "height": 800}, PHONE):
        tab.set_viewport_size(size)
        assert cut_off(tab) == []
    assert LONG_NAME in tab.inner_text(".prices")
    assert tab.locator("[title]:not(iframe)").count() == 0
    assert tab.locator(".xpath").first.is_visible()
    assert tab.locator("section[id^=site] a[href='#sites']").count() == len(SITES)
    tab.click(".overview >> text=shop")
    assert tab.locator(".overview").bounding_box()["y"] < 0
    tab.click("section:target >> text=All sites")
    assert 0 < tab.locator(".overview").bounding_box()["y"] < PHONE["height"]
