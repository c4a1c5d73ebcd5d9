"""Gold that covers some fields, from its file to the scores."""

import csv

import pytest

from orchestration.audit.sampling import gold_pages
from orchestration.comparison.comparing import sites_with_gold
from orchestration.settings import load_settings
from orchestration.settings.datasets import declare
from orchestration.settings.file import settings_file
from tests.orchestration.stage_runs import run_stages, save_shop
from warehouse.publish.publishing import publish

pytestmark = pytest.mark.xdist_group("field scores")

COUNT = 12
COLOURS = ("Red", "Blue", "Green", "Black", "White")


def page(n):
    return f"""<html lang=en><title>Tent {n}</title><h1>Tent {n}</h1><p class=price>${n + 1}.50</p>
    <p class=stock>{"In stock" if n % 3 else "Out of stock"}</p><table>
    <tr><th>Weight<td>{1000 + 111 * n} g<tr><th>Color<td>{COLOURS[n % 5]}<tr><th>Poles<td>{n + 2}
    <tr><th>Released<td>March {n + 1}, 2024<tr><th>Model<td>T{n}
    <tr><th>Seasons<td><ul><li>Spring {n}<li>Summer {n}</ul></table>"""


def right_row(n):
    return {
        "Title": f"TENT {n}",
        "Price": f"{n + 1},5",
        "Stock": "yes" if n % 3 else "no",
        "weight_kg": f"{1 + 0.111 * n:.2f}",
        "Colour": COLOURS[n % 5],
        "Released": f"2024-03-{n + 1:02}",
        "Seasons": f"Summer {n}; Spring {n}",
        "Brand": "-",
    }


def save(path, rows):
    with path.open("w", encoding="utf-8", newline="") as file:
        writer = csv.DictWriter(file, list(rows[0]))
        writer.writeheader()
        writer.writerows(rows)


@pytest.fixture(scope="module")
def scored(new_home, tmp_path_factory):
    """Three sites of the same pages. Each finds its gold beside it."""
    home, folder = new_home(), tmp_path_factory.mktemp("sites")
    rows = {}
    for site in ("right", "wrong", "pairs"):
        save_shop(folder / site, {f"p{n}": page(n) for n in range(COUNT)})
        urls = [(folder / site / f"p{n}.html").as_uri() for n in range(4)]
        rows[site] = [{"url": url, **right_row(n)} for n, url in enumerate(urls)]
    first, second, third, fourth = rows["wrong"]
    first |= {"Price": "15", "Released": "2024-01-03", "Seasons": "Spring 0", "Volume": "3 l"}
    second |= {"Price": "2.51", "Stock": "no", "Colour": "", "Released": "45353"}
    third |= {"Title": "-", "Brand": "Varda"}
    fourth |= {"url": "https://shop.example/gone", **dict.fromkeys(right_row(0), ""), "Price": "9"}
    rows["pairs"] = [
        {"url": row["url"], "label": label, "value": value}
        for row in rows["pairs"]
        for label, value in (("Color", row["Colour"]), ("price", row["Price"]))
    ]
    for site, gold in rows.items():
        save(folder / f"{site}.gold.csv", gold)
    settings = "".join(f"[sites.{site}]\nsource = '{folder / site}'\n" for site in rows)
    dataset = (
        '[datasets.tents]\nsites = ["right", "wrong"]\nfields = ["colour", "weight_kg:number"]'
    )
    settings_file(home).write_text(settings + dataset)
    loaded = load_settings(home)
    for site in rows:
        run_stages(home, folder / site, name=site, datasets=loaded.datasets_of(site))
    assert not publish(home, datasets=declare(loaded.datasets)).failures
    return home


def test_a_right_result_scores_1_on_every_kind_of_field(scored, query):
    found = query(scored, "select field, source, field_f1 from field_scores where site = 'right'")
    sources = dict.fromkeys(("title", "price", "stock", "brand"), "objects")
    sources |= {
        "colour": "answers",
        "weight_kg": "answers",
        "released": "pairs",
        "seasons": "pairs",
    }
    assert set(found) == {(field, source, 1) for field, source in sources.items()}


def test_each_kind_of_mistake_counts_against_its_field(scored, query):
    counts = "select field, [right_values, found_values, gold_values] from field_scores"
    assert dict(query(scored, f"{counts} where site = 'wrong'")) == {
        "title": [2, 3, 2],
        "price": [1, 3, 4],
        "stock": [2, 3, 3],
        "weight_kg": [3, 3, 3],
        "colour": [2, 2, 2],
        "released": [2, 3, 3],
        "seasons": [2, 3, 3],
        "brand": [0, 0, 1],
        "volume": [0, 0, 1],
    }


def test_a_site_is_scored_on_what_its_gold_covers(scored, query):
    figures = "select site, field_f1, pair_f1, strict_pair_f1 from site_scores order by site"
    assert query(scored, figures) == [
        ("pairs", 1, 1, pytest.approx(2 * 4 / (24 + 4))),
        ("right", 1, None, None),
        ("wrong", pytest.approx(2 * 14 / (20 + 22)), None, None),
    ]


def test_the_status_and_the_report_name_the_fields(scored, winnow, tmp_path):
    said = winnow("status", home=scored).stdout
    assert "field F1" in said and "right: fields" not in said
    assert "wrong: fields that differ from the gold: brand (F1 0.000), price (F1 0.286)" in said
    assert "no field of the site, and score 0: volume." in said
    winnow("report", "wrong", "right", "--output", tmp_path / "r.html", home=scored)
    report = (tmp_path / "r.html").read_text(encoding="utf-8")
    assert '<td>wrong<td data-label="Field">price' in report


def test_a_sheet_is_audited_but_compares_no_methods(scored):
    (first, *_) = sorted(page for page in gold_pages(scored) if page.site == "right")
    assert first.pairs[:2] == ["title: TENT 0", "price: 1,5"]
    assert sites_with_gold(scored) == ["pairs"]


def test_a_dataset_is_exported_whole_or_by_site(scored, winnow, tmp_path):
    for words, count in ((["tents"], 2 * COUNT), (["right", "--table", "tents"], COUNT)):
        winnow("export", words[0], tmp_path / "a.csv", *words[1:], home=scored)
        header, *lines = (tmp_path / "a.csv").read_text(encoding="utf-8").splitlines()
        assert (header, len(lines)) == ("site,object_id,url,colour,weight_kg", count)
