"""The compiled rules give what the weighing gives, or leave the page to it."""

from copy import deepcopy
from decimal import Decimal

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from extractors.document import parse
from extractors.options import Options
from extractors.page import Page, PageList
from extractors.pipeline import extract_objects, extract_records, find_templates, learn_wrapper
from extractors.templates import grouping
from extractors.wrappers import Wrapper
from extractors.wrappers.fitting import SourceFilter
from extractors.wrappers.reader import Reader
from tests.extractors.sites import NAMES, each, facts, pairs, table

OPTIONS = Options(workers=1)
HOST = "https://shop.example"
MENU = each(
    '<li class="m{0}"><a href="/{0}">All {0}</a></li>', [(c, c) for c in "abcdefghijklmnop"]
)


def product(n, offer="", aside="", specifications=None):
    cards = each(
        '<li class="card"><a href="/product/{0}"><img src="/{0}.jpg"><h3>Mark {0}</h3></a>${0}.10',
        [(n + step, 0) for step in (1, 2, 3)],
    )
    return f"""<title>{NAMES[n % 12]} {n} | Woodshop</title><nav><ul>{MENU}</ul></nav>
    <main class="item"><h1>{NAMES[n % 12]} {n}</h1>
    <div class="offer"><p class="price">${n + 1}9.50</p>{offer}</div>
    <div class="order"><button>Add to cart</button></div>
    {table(facts(n)) if specifications is None else specifications}</main>
    <section class="more"><h2>Others bought</h2><ul>{cards}</ul></section>
    <div class="terms"><p>Fine print</p><p>All sales</p><p>are final</p>{aside}</div>
    <footer><p>Phone: 555 0100</p><p>Woodshop</p><p>Ltd</p></footer>"""


def article(n):
    text = f"<p class='story'>{'We saw wood all day. ' * 20}</p>" * 3
    return f"<title>News {n}</title><nav><ul>{MENU}</ul></nav><article><h1>News {n}</h1>{text}"


def page(path, html):
    return Page(f"{HOST}/{path}", html.encode())


SITE = PageList(
    [page(f"product/{n}", product(n)) for n in range(70)]
    + [page(f"news/{n}", article(n)) for n in range(20)]
)


@pytest.fixture(scope="module")
def wrapper():
    return learned(SITE)


def learned(site):
    return Wrapper.from_json(learn_wrapper(site, find_templates(site, OPTIONS), OPTIONS).to_json())


def readings(wrapper, pages):
    """How many objects were read by the compiled rules, and how many weighed."""
    counts = [r for batch in extract_objects(pages, wrapper, None, OPTIONS) for r in batch.readings]
    return sum(compiled for _, compiled, _ in counts), sum(weighed for *_, weighed in counts)


def one(html):
    return PageList([page("product/3", html)])


def read_both_ways(wrapper, pages):
    whole = deepcopy(wrapper)
    whole.rules_for(HOST).compiled = None
    quick, slow = (list(extract_records(pages, OPTIONS, w)) for w in (wrapper, whole))
    for pair in (pair for record in (*quick, *slow) for pair in record["pairs"]):
        del pair["confidence"]
    assert quick == slow
    return quick


def test_menus_and_cards_are_passed_over_and_nothing_changes(wrapper):
    read = Reader(wrapper.rules_for(HOST)).read_quickly(parse(page("product/3", product(3))), True)
    texts = " ".join(run.text for run in read.outline.runs)
    assert "$49.50" in texts
    assert [word for word in ("All a", "Mark 4", "Fine print", "Phone") if word in texts] == []
    assert len(read_both_ways(wrapper, SITE)) == 70
    assert readings(wrapper, SITE) == (70, 0)


def test_a_small_site_is_not_compiled():
    small = PageList([page(f"product/{n}", product(n)) for n in range(12)])
    assert readings(learned(small), small) == (0, 12)


@pytest.mark.parametrize(
    ("offer", "column", "value"),
    [
        ('<p class="stock">Sold out</p>', "availability", "OutOfStock"),
        ('<p class="old"><del>$99.00</del></p>', "regular_price", Decimal("99.00")),
    ],
)
def test_what_no_sampled_page_showed_is_read_when_it_comes(wrapper, offer, column, value):
    (record,) = read_both_ways(wrapper, one(product(3, offer)))
    assert record[column] == value
    assert readings(wrapper, one(product(3, offer))) == (0, 1)


def test_a_label_that_no_sampled_page_had_is_read(wrapper):
    pages = one(product(3, specifications=table([*facts(3), ("Finish", "Waxed")])))
    (record,) = read_both_ways(wrapper, pages)
    assert ("Finish", "Waxed") in pairs(record)
    assert readings(wrapper, pages) == (0, 1)


def test_a_missing_row_shifts_no_value(wrapper):
    pages = one(product(3, specifications=table(facts(3)[1:])))
    (record,) = read_both_ways(wrapper, pages)
    assert pairs(record) == facts(3)[1:]
    assert readings(wrapper, pages) == (1, 0)


OFFERS = ["", "<p>Sold out</p>", "<p><s>$80.00</s></p>", "<p>Now $3.10</p>", "<p>Size: XL</p>"]
LABELS = ["Colour", "Material", "Weight", "Height", "Finish", "SKU", "Price", "Availability"]
VALUES = ["Oak", "12 kg", "$4.50", "Out of stock", "Colour", "AB-1234", "<a href='/x'>Elm</a>", ""]


@settings(max_examples=60, deadline=None, derandomize=True)
@given(
    st.sampled_from(OFFERS),
    st.dictionaries(st.sampled_from(LABELS), st.sampled_from(VALUES), min_size=2),
)
def test_any_offer_and_table_is_read_as_the_weighing_reads_it(wrapper, offer, rows):
    assert read_both_ways(wrapper, one(product(3, offer, specifications=table(rows.items()))))


def listing(number, last_price="${}.50"):
    cards = "".join(
        f'<li class="card"><a href="/product/{n}"><img src="/{n}.jpg"><h3>{NAMES[n % 12]} {n}</h3>'
        f'</a><p class="price">{(last_price if n % 10 == 9 else "${}.50").format(n + 20)}</p>'
        f"<p>Colour: {facts(n)[0][1]}</p><button>Add to cart</button></li>"
        for n in range(10 * number, 10 * number + 10)
    )
    html = f"<title>All</title><nav><ul>{MENU}</ul></nav><ul class='results'>{cards}</ul>"
    return page(f"all?page={number}", html)


def test_a_list_s_records_are_compiled_and_only_an_odd_one_is_weighed():
    site = PageList([listing(number) for number in range(4)])
    wrapper = learned(site)
    assert len(read_both_ways(wrapper, site)) == 40
    assert readings(wrapper, site) == (40, 0)
    sale = PageList([listing(0, "<del>${}.50</del> <ins>$5.00</ins>")])
    last = read_both_ways(wrapper, sale)[-1]
    assert (last["price"], last["regular_price"]) == (Decimal("5.00"), Decimal("29.50"))
    assert readings(wrapper, sale) == (9, 1)


def test_a_page_with_its_facts_in_a_passed_block_is_read_whole(wrapper):
    moved = product(3, aside=table(facts(3)), specifications="")
    read = Reader(wrapper.rules_for(HOST)).read_quickly(parse(page("product/3", moved)), False)
    assert {fact.label for fact in read.values.facts} >= set(dict(facts(3)))


def test_a_page_of_another_template_is_turned_away_unparsed(wrapper):
    screen = SourceFilter(wrapper.rules_for(HOST).landmarks)
    assert [screen.may_fit(html.encode()) for html in (product(1), article(1))] == [True, False]


def test_pages_that_are_placed_by_their_source_get_the_same_templates(monkeypatch):
    monkeypatch.setattr(grouping, "SAMPLE_PAGES", 40)
    place, placed = grouping.UnparsedPlacer.place, []
    monkeypatch.setattr(
        grouping.UnparsedPlacer, "place", lambda *a: placed.append(place(*a)) or placed[-1]
    )
    quick = find_templates(SITE, OPTIONS)
    assert sum(label is not None for label in placed) > 30
    monkeypatch.setattr(grouping.UnparsedPlacer, "place", lambda *_: None)
    slow = find_templates(SITE, OPTIONS)
    assert quick.pages.equals(slow.pages)
    assert quick.templates.equals(slow.templates)
