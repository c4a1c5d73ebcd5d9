"""The commands that read, on a home in which the demo ran twice."""

import csv
import json
import shlex
import subprocess
import sys

import dagster as dg
import pytest

from orchestration.demo_site import serve_demo
from orchestration.demo_site.catalogue import make_catalogue
from orchestration.demo_site.small_sites.campsites import campsites_by_page
from orchestration.demo_site.small_sites.dutch_shop import articles_by_path
from orchestration.demo_site.small_sites.rival_shop import listings_by_path
from orchestration.runner.instance import open_instance

pytestmark = pytest.mark.xdist_group("demo")

OBJECTS = len(make_catalogue())


def test_the_demo_finds_and_scores_the_objects(demo, query):
    assert query(demo.home, "select outcome from harvests") == [("complete",)] * 8
    counts = "select count(*), count(title), count(price) from sites.demo"
    assert query(demo.home, counts) == [(OBJECTS,) * 3]
    scores = query(demo.home, "select site, page_f1, pair_f1 > 0.9 from site_scores order by site")
    assert scores == [(site, 1, True) for site in ("demo", "demo_list", "demo_nl", "demo_rival")]
    assert "made-up data" in demo.result.stdout


def test_the_demo_s_list_becomes_a_table(demo, query):
    sql = "select title, price::double, region, pitches from sites.demo_list"
    assert sorted(query(demo.home, sql)) == sorted(
        (site.name, float(site.price), site.facts["Region"], int(site.facts["Pitches"]))
        for page in campsites_by_page().values()
        for site in page
    )
    assert "Alder Hollow Camping" in demo.result.stdout


def test_the_demo_s_dataset_has_both_shops_in_one_language_and_unit(demo, query):
    def number(text):
        return float(text.split()[0].replace(",", "."))

    english = [
        (p.title, float(p.price), facts["Brand"], facts["Colour"], number(facts["Weight"]))
        for p in make_catalogue()
        for facts in [p.specifications]
    ]
    dutch = [
        (a.title, number(a.price), facts["Merk"], facts["Kleur"], number(facts["Gewicht"]) * 1000)
        for a in articles_by_path().values()
        for facts in [a.facts]
    ]
    sql = "select title, price, brand, colour, round(weight_kg * 1000) from datasets.demo_gear"
    assert sorted(query(demo.home, sql)) == sorted((*r[:4], round(r[4])) for r in english + dutch)
    assert "Duin Koepeltent" in demo.result.stdout


def test_the_summary_ends_with_a_query_that_works(demo, winnow, query):
    ((title,),) = query(demo.home, "select title from sites.demo limit 1")
    assert title in demo.result.stdout
    command = demo.result.stdout.partition("Next: winnow ")[2].splitlines()[0]
    assert title in winnow(*shlex.split(command)).stdout


def test_runs_are_recorded_with_counts_and_checks(demo):
    with open_instance(demo.home, []) as instance:
        runs = [(run.job_name, run.is_success) for run in instance.get_runs()]
        wanted = dg.AssetRecordsFilter(dg.AssetKey(["site", "extractions"]), ["demo"])
        (extractions,) = instance.fetch_materializations(wanted, limit=1).records
        check = dg.AssetCheckKey(dg.AssetKey("objects"), "objects_key")
        assert instance.get_latest_asset_check_evaluation_record(check).evaluation.passed
    assert runs == [("publish", True), *[("store_site", True)] * 4] * 2
    assert extractions.asset_materialization.metadata["objects"].value == OBJECTS


def test_the_demo_raises_no_doubt_and_every_field_has_a_confidence(demo, query):
    assert query(demo.home, "from doubts") == []
    with open_instance(demo.home, []) as instance:
        check = dg.AssetCheckKey(dg.AssetKey(["site", "extractions"]), "is_plausible")
        assert instance.get_latest_asset_check_evaluation_record(check).evaluation.passed
    sure = dict(query(demo.home, "select field, is_core from fields where confidence > 0.5"))
    assert (sure["title"], sure["price"], sure["weight"]) == (True, True, False)


def test_sql_in_each_format(demo, winnow):
    query = "select 1.50 as a, 'x,' || chr(27) || '[2J' as a, null as b, 'nan'::double, ['é'] as c"
    table, as_csv, as_json = (
        winnow("sql", query, "--format", name, home=demo.home).stdout
        for name in ("table", "csv", "json")
    )
    assert table.splitlines()[2].split() == ["1.50", r"x,\x1b[2J", "nan", '["é"]']
    assert list(csv.reader(as_csv.splitlines()))[1] == ["1.50", "x,\x1b[2J", "", "nan", '["é"]']
    assert list(json.loads(as_json)[0].values()) == [1.5, "x,\x1b[2J", None, None, ["é"]]


@pytest.mark.parametrize(
    ("statement", "cause"),
    [
        ("delete from objects", "read-only"),
        ("select 1; copy objects to 'out.csv'", "only reads"),
        ("select nope from objects", '"nope" not found'),
        (" ", "empty"),
    ],
)
def test_sql_refuses_in_one_line(demo, winnow, statement, cause, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (line,) = winnow("sql", statement, home=demo.home, exit_code=2).stderr.splitlines()
    assert cause in line
    assert not list(tmp_path.iterdir())


def test_status_and_export(demo, winnow, tmp_path):
    row = winnow("status", home=demo.home).stdout.splitlines()[2].split()
    assert (row[0], row[1], row[3]) == ("demo", "complete", str(OBJECTS))
    winnow("export", "demo", tmp_path / "shop.jsonl", home=demo.home)
    assert len((tmp_path / "shop.jsonl").read_bytes().splitlines()) == OBJECTS


def test_extract_applies_the_stored_wrapper_to_one_live_page(demo, winnow, query):
    ((url, title, price),) = query(demo.home, "select url, title, price from sites.demo limit 1")
    with serve_demo() as server:
        live = server.url + url.split("/", 3)[3]
        result = winnow("extract", live, "--site", "demo", home=demo.home)
    record = json.loads(result.stdout)
    assert (record["url"], record["title"], record["price"]) == (live, title, float(price))
    assert result.stderr == ""


def test_extract_needs_no_home_and_no_heavy_library(saved_shop, tmp_path):
    command = [sys.executable, "-X", "importtime", "-c", "import orchestration.cli as c; c.main()"]
    sources = [saved_shop.folder, "missing.warc"]
    done = subprocess.run(
        [*command, "extract", *sources], cwd=tmp_path, capture_output=True, encoding="utf-8"
    )
    records = [json.loads(line) for line in done.stdout.splitlines()]
    assert len(records) == saved_shop.objects
    assert {"label", "value", "label_source"} <= set(records[0]["pairs"][0])
    assert done.returncode == 1 and "missing.warc: no such file" in done.stderr
    assert not {"dagster", "dbt", "duckdb", "polars", "requests"} & set(done.stderr.split())
    assert not list(tmp_path.iterdir())


def test_help_imports_no_heavy_library():
    command = [sys.executable, "-X", "importtime", "-c", "import orchestration.cli as c; c.main()"]
    done = subprocess.run([*command, "harvest", "--help"], capture_output=True, text=True)
    assert "--max-pages" in done.stdout
    assert not {"dagster", "dbt", "duckdb", "polars", "lxml"} & set(done.stderr.split())


def test_the_documented_queries_run(demo, winnow, pytestconfig):
    page = (pytestconfig.rootpath / "docs/reference/tables.md").read_text(encoding="utf-8")
    queries = page.partition("```sql\n")[2].partition("```")[0].split("\n\n")
    found = [winnow("sql", "--format=json", "\n" + text, home=demo.home).stdout for text in queries]
    assert all(map(json.loads, found[:-1]))  # the last lists mistakes, and the demo may have none


def test_the_rival_s_products_are_matched_and_its_accessories_are_not(
    demo, query, winnow, tmp_path
):
    pairs = """select rival.title, own.title
        from matches as rival join matches as own using (product_id)
        where rival.site = 'demo_rival' and own.site = 'demo'"""
    expected = {
        (its.title, its.original.title) for its in listings_by_path().values() if its.original
    }
    assert set(query(demo.home, pairs)) == expected
    assert query(demo.home, "select count(*) from price_comparison") == [(2 * len(expected),)]
    assert f"Products that several sites have: {len(expected)}." in demo.result.stdout
    listed = winnow("matches", "demo_rival", home=demo.home).stdout
    assert listed.count("the title at demo shares") == len(expected)
    assert winnow("matches", "demo_nl", "--doubtful", home=demo.home).stdout == ""
    winnow("report", "--output", str(tmp_path / "report.html"), home=demo.home)
    report = (tmp_path / "report.html").read_text()
    assert report.count('<span class="tag complete">lowest</span>') >= len(expected)
    assert "sold out" in report
