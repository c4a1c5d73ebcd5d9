"""The selectors that `winnow explain` prints, pasted into lxml, parsel and a correction."""

import json
import re
import tomllib
from html import escape
from types import SimpleNamespace

import lxml.html
import parsel
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from extractors.corrections import Corrections
from extractors.learning.selectors import derive_selectors
from extractors.options import Options
from extractors.page import Page, PageList
from extractors.pipeline import find_templates, learn_wrapper
from tests.extractors.lists import card, cards, name, paged, price
from tests.extractors.sites import COLOURS, MATERIALS
from tests.orchestration.stage_runs import run_stages, save_shop
from warehouse.home import Home

COUNT = 24
LABELS = {"maker_s_mark": "Maker's mark", "depth": 'Depth (")', "owner_s_size": 'Owner\'s "size"'}
LABELS |= {"net_weight": "Net\xa0weight", "finish": "\u200eFinish"}
LINE = re.compile(r"  (?:(\S+):)? +(?:(\d+)% of \d+ +)?(xpath|jsonpath|regex|type) +(.+)")


def facts(n):
    values = f"M-{n}x", f"{n + 11} in", f"size {n + 2}", f"{n + 1} kg", MATERIALS[n % 5]
    return dict(zip(LABELS, values, strict=True))


def product(n, body, head='<meta charset="utf-8">'):
    cost = f'<span class="now">${price(n)}</span>'
    if n % 3 == 0:
        cost = f'<del>${n + 200}.00</del> <ins class="offer">${price(n)}</ins>'
    return f"""<!doctype html><html lang="en">{head}<title>{name(n)} | Woodshop</title>
    <main><h1>{name(n)}</h1><p class="price">{cost}</p>
    <img class="photo" src="https://shop.example/img/{n}.jpg" width="600" height="600">
    {body}<button>Add to cart</button></main></html>"""


def detail_page(n):
    """Its rows come and go, so that no position finds them. Comments split its texts for lxml."""
    rows = [f"<tr><th>{LABELS[k]}</th><td>{v}</td></tr>" for k, v in facts(n).items()]
    rows[:0] = [f"<tr><th>Legs</th><td>{n + 3}</td></tr>"] * (n % 2)
    data = {"@type": "Product", "name": name(n), "sku": f"WS-{7000 + n}"}
    return product(
        n,
        f"""<table>{"".join(rows)}</table>
        <ul><li>Colour: <!-- -->{COLOURS[n % 7]}</li><li>Shelf: <!-- -->row {n}</li></ul>
        <script type="application/ld+json">{json.dumps(data)}</script>""",
    )


def table(numbers):
    cells = ((name(n), COLOURS[n % 7], f"${price(n)}") for n in numbers)
    rows = "".join(f"<tr><td>{'</td><td>'.join(row)}</td></tr>" for row in cells)
    return f"<table><tr><th>Name</th><th>Colour</th><th>Price</th></tr>{rows}</table>"


def runs(numbers):
    entries = (
        f"""<dt><a href="https://shop.example/item/{n}">{name(n)}</a></dt>
        <dd><span class="price">${price(n)}</span> <p><b>Colour:</b> {COLOURS[n % 7]}</p></dd>"""
        for n in numbers
    )
    return f'<dl class="stock">{"".join(entries)}</dl>'


def tiles(numbers):
    return cards(numbers, lambda n: card(n, href=f"https://shop.example/item/{n}"))


@pytest.fixture
def explain(tmp_path, winnow):
    def harvest_and_explain(pages):
        home, folder = Home.at(tmp_path / "home").create(), save_shop(tmp_path / "shop", pages)
        run = run_stages(home, folder)
        said = winnow("explain", "shop", home=home).stdout
        rules, shares, column = {}, {}, None
        for line in filter(None, map(LINE.fullmatch, said.splitlines())):
            if line[1]:
                column, shares[line[1]] = line[1], int(line[2])
            rules.setdefault(column, {})[line[3]] = line[4]
        return SimpleNamespace(
            home=home, folder=folder, run=run, said=said, rules=rules, shares=shares
        )

    return harvest_and_explain


def texts(nodes):
    nodes = nodes if isinstance(nodes, list) else [nodes]
    found = (node if isinstance(node, str) else node.text_content() for node in nodes)
    return [text for node in found if (text := " ".join(node.split()))]


def in_parsel(start, xpath):
    return texts([found.root for found in start.xpath(xpath)])


def assert_corrections_change_nothing(site):
    lines = (
        f"add.{column}.{key} = '''{text}'''"
        for column, rule in site.rules.items()
        for key, text in rule.items()
        if column != "(records)"
    )
    corrections = tomllib.loads("\n".join(lines))
    before, after = site.run, run_stages(site.home, site.folder, {"corrections": corrections})
    assert after.objects.sort("url").equals(before.objects.sort("url"))
    for field in site.rules.keys() - {"image"}:  # that one is `image_url`
        old, new = (run.pairs.filter(field=field) for run in (before, after))
        assert new.select("url", "value").equals(old.select("url", "value"))
        assert set(new["confidence"]) <= {1.0}


def test_a_detail_site_s_selectors_work_wherever_they_are_pasted(explain):
    site = explain({str(n): detail_page(n) for n in range(COUNT)})
    assert set(site.shares.values()) == {100}
    for n in range(COUNT):
        html = detail_page(n)
        wanted = facts(n) | {
            "title": name(n),
            "price": f"${price(n)}",
            "regular_price": None if n % 3 else f"${n + 200}.00",
            "legs": str(n + 3) if n % 2 else None,
            "colour": COLOURS[n % 7],
            "image": f"https://shop.example/img/{n}.jpg",
        }
        trees = lxml.html.fromstring(html), lxml.html.fromstring(html.encode())
        for column, value in wanted.items():
            (xpath,), values = site.rules[column].values(), [value] if value else []
            assert [texts(tree.xpath(xpath)) for tree in trees] == [values, values]
            assert in_parsel(parsel.Selector(html), xpath) == values
            assert xpath.isprintable() and "/html" not in xpath
    assert site.rules["sku"] == {"jsonpath": "$.sku"}
    assert "decoded text" not in site.said
    assert_corrections_change_nothing(site)


@pytest.mark.parametrize("layout", [tiles, table, runs])
def test_a_list_s_selectors_start_at_its_records(explain, layout):
    pages = {url[-1]: html for url, html in paged(range(COUNT), 6, layout).items()}
    site = explain(pages)
    assert set(site.shares.values()) == {100}
    root, *xpaths = (site.rules[c]["xpath"] for c in ("(records)", "title", "price", "colour"))
    wanted = [[[name(n)], [f"${price(n)}"], [COLOURS[n % 7]]] for n in range(COUNT)]
    records = [r for html in pages.values() for r in lxml.html.fromstring(html).xpath(root)]
    assert [[texts(record.xpath(xpath)) for xpath in xpaths] for record in records] == wanted
    records = [r for html in pages.values() for r in parsel.Selector(html).xpath(root)]
    assert [[in_parsel(record, xpath) for xpath in xpaths] for record in records] == wanted
    assert_corrections_change_nothing(site)


def test_data_in_a_script_gets_a_json_path(explain):
    def page(n):
        thing = {"name": name(n), "sku": f"WS-{n + 100}", "price": price(n), "currency": "USD"}
        state = json.dumps({"props": {"pageProps": {"product": thing}}})
        return product(n, f'<script id="__NEXT_DATA__" type="application/json">{state}</script>')

    site = explain({str(n): page(n) for n in range(COUNT)})
    assert site.rules["sku"]["jsonpath"].endswith(".sku")
    assert_corrections_change_nothing(site)


def test_it_says_what_it_could_not_find_or_check(explain):
    def page(n):
        # lxml reads the hidden text too, and it stands anywhere in the value.
        words = ["solid", MATERIALS[n % 5], "frame", f"type{n}"]
        words.insert(1 + n % 3, f"<i hidden>{n}</i>")
        rows = f"<tr><th>Build</th><td>{' '.join(words)}</td></tr>"
        rows += f"<tr><th>Größe</th><td>{n + 1} m</td></tr>"
        return product(n, f"<table>{rows}</table>", head="")

    site = explain({str(n): page(n) for n in range(COUNT)})
    assert re.search(r"build: +no selector gives its values", site.said)
    assert site.shares["größe"] == 100 and "decoded text" in site.said


def test_one_object_gets_no_selector_since_none_can_be_checked(explain):
    site = explain({"only": detail_page(1)})
    assert not site.rules and "too few objects to check" in site.said


@settings(max_examples=12)
@given(
    st.text("ab '\"\xa0é<&[]", max_size=6),
    st.sampled_from(
        [
            "<dl><dt>{}</dt><dd>{}</dd></dl>",
            "<p><b>{}:</b> {}</p>",
            "<p>{}: {}</p>",
            "<div><div>{}:</div><div><span>{}</span></div></div>",
        ]
    ),
)
def test_a_printed_label_gives_an_xpath_whatever_its_characters(middle, layout):
    def page(n):
        pairs = [(f"Seat{middle}height", f"{n + 40} cm"), ("Colour", COLOURS[n % 7])]
        shown = (layout.format(escape(label), value) for label, value in pairs[:: (-1) ** (n // 2)])
        return product(n, f"<section>{''.join(shown)}</section>")

    html = {f"https://shop.example/p/{n}": page(n) for n in range(12)}
    pages, options = (
        PageList(Page(url, text.encode()) for url, text in html.items()),
        Options(workers=1),
    )
    wrapper = learn_wrapper(pages, find_templates(pages, options), options)
    columns = derive_selectors(pages, wrapper, Corrections(), dict.fromkeys(html, ())).columns
    (xpath,) = (columns[f.field].rule.xpath for f in wrapper.fields if f.label.startswith("Seat"))
    found = [in_parsel(parsel.Selector(text), xpath) for text in html.values()]
    assert found == [[f"{n + 40} cm"] for n in range(12)] and xpath.isprintable()
