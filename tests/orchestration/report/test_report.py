import pytest

from extractors.document import parse
from extractors.page import Page
from orchestration.report.site.inert_page import Value, inert_copy
from tests.orchestration.report.reports import ATTACK, OUT, PHONE, cut_off, report_after

pytestmark = pytest.mark.xdist_group("demo")

HOSTILE = f"""<base href={OUT}><meta http-equiv=refresh content="0;url={OUT}">
<link rel=stylesheet href={OUT}><link rel=preconnect href={OUT}><style>@import "{OUT}";</style>
<body onload=alert(1) background={OUT}><script src={OUT}></script><script>alert(1)</script>
<img src={OUT} srcset="{OUT} 2x"><iframe src={OUT}></iframe><object data={OUT}></object>
<video poster={OUT}></video><svg><image href={OUT} /></svg><a href={OUT} ping={OUT}>link</a>
<noscript><p title="</noscript><img src={OUT}>"></noscript><form action={OUT}><button>Go</form>
<p style="background:url({OUT})" onclick=alert(1)>Size: &lt;img src=x&gt;</p>
<table><tr><td colspan="2 onclick=alert(1)">cell</table>"""


def copy_of(html, *values):
    return inert_copy(parse(Page("http://a.test/", html.encode(), "text/html")).root, values)


@pytest.mark.browser
def test_the_demo_in_a_browser(demo, winnow, query, show, tmp_path):
    path = tmp_path / "demo.html"
    assert winnow("report", "DEMO", "--output", path, home=demo.home).stdout == f"{path}\n"
    tab = show(path)
    text = tab.inner_text("main")
    reasons = query(demo.home, "select reason from templates where site = 'demo'")
    assert all(reason in text for (reason,) in reasons)
    assert "40% (36)" in text and "winnow compare" in text
    assert tab.locator(".boxes").count() == 1
    assert tab.get_attribute("iframe", "sandbox") == ""
    url = tab.inner_text("p > .url")
    wanted = query(
        demo.home,
        "select value from pairs where url = $1 union select title from objects where url = $1",
        url,
    )
    marks = tab.frame_locator("iframe").locator("mark").all_inner_texts()
    assert {value for (value,) in wanted} <= set(marks)


@pytest.mark.browser
def test_hostile_text_and_pages_stay_inert(demo, winnow, show, tmp_path, monkeypatch):
    value = Value(ATTACK, "<img src=x>", "//p[@onclick]")
    monkeypatch.setattr(
        "orchestration.report.site.sample_page.inert_copy", lambda *_: copy_of(HOSTILE, value)
    )
    sql = """
        update templates set reason = getvariable('attack');
        update fields set label = getvariable('attack');
        update sites.demo set title = getvariable('attack'), url = getvariable('attack');
        insert into doubts by name select 'demo' as site, getvariable('attack') as message;
        insert into method_page_scores by name select 'demo' as site,
            '<img src=x> $^$ 字' as extractor,
            'url' as clusterer, 'auto' as selector, 0.5 as pair_precision, 1 as pair_recall;
        insert into cluster_scores by name select 'demo' as site, 'url' as clusterer,
            'auto' as selector, 0.5 as page_precision, 1 as page_recall;
        insert into method_scores by name select 'demo' as site, 'diff' as extractor,
            'url' as clusterer, 'failed' as outcome, getvariable('attack') as message;
    """
    tab = show(report_after(sql, demo.home, winnow, tmp_path))
    assert tab.locator("img, script").count() == 0
    assert tab.inner_text(".doubt") == f"Doubt: {ATTACK}"
    assert tab.locator(".boxes").count() == 4
    assert "<img src=x> $^$ 字" in tab.locator("figure").nth(1).text_content()
    tab.set_viewport_size(PHONE)
    assert cut_off(tab) == []
    assert "Means by extractor" in tab.inner_text("#scores")
    mark = tab.frame_locator("iframe[title^='A page of demo,']").locator("mark")
    assert (mark.inner_text(), mark.get_attribute("data-label")) == (value.text, ATTACK)


@pytest.mark.browser
def test_prices_and_relearnings(demo, winnow, show, tmp_path, monkeypatch):
    monkeypatch.setattr("orchestration.report.site.prices.CHARTS", 2)
    sql = """
        update objects set last_seen_at = '2026-01-05';
        insert into harvests by name select 'demo' as site, 3 as harvest_id, 'failed' as outcome,
            timestamp '2026-01-03' as started_at, true as is_held_back, 'worse' as message;
        delete from price_history; delete from template_changes; delete from field_changes;
        insert into price_history by name
        select 'demo' as site, id as object_id, id as url, price, currency, availability,
            date '2026-01-01' + day as valid_from, valid_from + 1 as valid_to
        from (values
            ('small', 100, 'EUR', null, 0), ('small', 99.99, 'EUR', null, 1),
            ('was free', 0, null, null, 0), ('was free', 5, null, null, 1),
            ('half', 80, 'EUR', 'OutOfStock', 0), ('half', 40, 'EUR', 'InStock', 3),
            ('sold out', 7, 'EUR', 'InStock', 0), ('sold out', 7, 'EUR', 'OutOfStock', 1),
            ('converted', 900, 'SEK', null, 0), ('converted', 80, 'EUR', null, 1),
            ('unnamed', 900, null, null, 0), ('unnamed', 80, 'EUR', null, 1)
        ) as periods (id, price, currency, availability, day);
        insert into object_events by name
        select 'demo' as site, 'was free' as object_id, getvariable('attack') as title;
        insert into template_changes by name select 'demo' as site, 3 as change_id,
            timestamp '2026-01-03' as detected_at, true as is_held_back,
            getvariable('attack') as summary;
        insert into field_changes by name
        select 'demo' as site, *, date '2026-01-01' + change_id - 1 as detected_at,
            change_id = 3 as is_held_back, 'Weight' as old_label, '//th' as old_rule,
            0.9 as coverage_before, ['2 kg'] as samples_before,
            if(change != 'lost', getvariable('attack'), null) as new_rule,
            if(change != 'lost', 0.8, null) as coverage_after
        from (values (2, 'size', 'kept'), (3, 'colour', 'moved'), (3, 'weight', 'lost'))
            as fields (change_id, field, change);
    """
    tab = show(report_after(sql, demo.home, winnow, tmp_path))
    assert tab.locator("img, script").count() == 0
    assert tab.locator(".prices svg").count() == 2
    assert tab.locator(".prices figcaption").all_inner_texts() == [
        "half\n80.00 → 40.00 EUR -50.0% 2026-01-04 no price now",
        "small\n100.00 → 99.99 EUR -0.01% 2026-01-02 no price now",
    ]
    assert tab.locator(".moves b").all_inner_texts() == ["half", "small", ATTACK]
    assert tab.locator(".moves td[data-label=Change]").last.inner_text() == "–"
    assert tab.inner_text(".held code") == f"winnow harvest --home {tmp_path}/home demo --accept"
    assert tab.locator(".relearning > summary").all_inner_texts() == [
        "Redesign, 2026-01-03 00:00 not published",
        "Relearned, 2026-01-02 00:00",
    ]
    cells = tab.locator(".relearning[open] td").all_inner_texts()
    before = "90% · Weight //th 2 kg"
    assert [" ".join(cell.split()) for cell in cells] == [
        *("weight lost", before, "–"),
        *("colour moved", before, f"80% · {ATTACK}"),
    ]


def test_nothing_of_a_page_is_copied_but_its_text():
    body, _ = copy_of(HOSTILE)
    assert "outside" not in body and "alert" not in body and "<img" not in body
    assert "<p>Size: &lt;img src=x&gt;</p>" in body


def test_values_are_marked_at_their_xpaths_and_menus_are_folded():
    html = (
        f"<meta name=sku content=7><nav>{'Red tents ' * 50}</nav>"
        f"<p>Colour: Red<br>Size: 2</p><b>€ 1,<i>50</i></b>{'<div>' * 900}deep"
    )
    shown = [Value("Colour", "Red", "//p"), Value("Size", "2", "//p"), Value("price", "1.5", "//b")]
    hidden = [Value("sku", "7", "//meta"), Value("odd", "x", "/html/o:p"), Value("no", "x", None)]
    body, marked = copy_of(html, *shown, *hidden)
    assert marked == set(shown)
    assert 'Colour: <mark data-label="Colour">Red</mark><br>Size: <mark data-label="Size">2' in body
    assert '<mark data-label="price">€ 1,<i>50</i></mark>' in body
    assert "<details><summary>Red tents" in body and "deep" in body


@pytest.mark.browser
def test_boxes_and_the_comparison_fit_a_phone(demo, winnow, show, tmp_path):
    sql = """
        delete from page_scores;
        insert into page_scores by name select 'demo' as site, true as is_gold_object,
            unnest([0, 0.6, 0.7, 0.8, 0.9]) as pair_precision, 1 as pair_recall;
        update price_comparison set gap_percent = null, title = getvariable('attack')
        where price_rank > 1;
    """
    tab = show(report_after(sql, demo.home, winnow, tmp_path))
    tab.set_viewport_size(PHONE)
    assert cut_off(tab) == []
    places = tab.eval_on_selector(
        ".precision",
        """plot => [...plot.querySelectorAll("rect, .median, circle")].map(
            shape => shape.getBBox().x / plot.clientWidth)""",
    )
    assert places == pytest.approx([0.6, 0.7, 0], abs=0.02)
    offers = tab.inner_text("#comparison")
    assert ATTACK in offers and "dearer" in offers and "None" not in offers


def test_a_site_without_gold_or_objects(demo, winnow, tmp_path):
    sql = """
        delete from page_scores; delete from site_scores;
        insert into harvests by name select 'down' as site, 1 as harvest_id,
            timestamp '2026-01-01' as started_at, 'failed' as outcome, 'HTTP 500' as message;
    """
    html = report_after(sql, demo.home, winnow, tmp_path).read_text(encoding="utf-8")
    assert "<svg" not in html and "--gold FILE" in html and "<iframe" in html
    assert "HTTP 500" in html and "No objects were found" in html


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["nope"], "There are: demo"),
        (["--output", "missing/report.html"], "folder does not exist"),
        (["--output", "winnow.toml"], "end it in .html"),
    ],
)
def test_wrong_usage(demo, winnow, arguments, message):
    assert message in winnow("report", *arguments, home=demo.home, exit_code=2).stderr
