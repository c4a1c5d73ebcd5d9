import json
import subprocess
import sys

import pytest

from orchestration.demo_site import demo_pages, serve_campsites
from orchestration.demo_site.catalogue import make_catalogue
from orchestration.demo_site.small_sites.campsites import campsite_pages
from winnow import InputError, extract, learn, load

pytestmark = pytest.mark.xdist_group("python")

PRODUCTS = make_catalogue()
SHOP = {f"https://shop.example{path}": html for path, html in demo_pages(PRODUCTS).items()}
FIELDS = ["brand", "weight_kg:number", "isbn"]


@pytest.fixture(scope="module")
def things():
    return list(extract(iter(SHOP.items()), fields=FIELDS))


@pytest.fixture(scope="module")
def saved(tmp_path_factory):
    path = tmp_path_factory.mktemp("wrapper") / "shop.json"
    learn(SHOP, fields=FIELDS).save(path)
    return path


def test_pairs_give_the_objects(things):
    found = {thing["title"]: thing["price"] for thing in things}
    assert found == {product.title: float(product.price) for product in PRODUCTS}


def test_asked_fields_are_answered_and_a_wrapper_says_from_where(things, saved):
    brands = {thing["title"]: thing["fields"]["brand"] for thing in things}
    assert brands == {product.title: product.specifications["Brand"] for product in PRODUCTS}
    filled = {name: bool(choice["source"]) for name, choice in load(saved).fields.items()}
    assert filled == {"brand": True, "weight_kg": True, "isbn": False}


def test_the_dicts_are_the_command_s_lines(winnow, tmp_path):
    for number, html in enumerate(SHOP.values()):
        (tmp_path / f"{number}.html").write_text(html, encoding="utf-8")
    lines = winnow("extract", tmp_path, "--fields", ",".join(FIELDS)).stdout.splitlines()
    assert len(lines) == len(PRODUCTS)
    assert list(extract(tmp_path, fields=FIELDS)) == list(map(json.loads, lines))


def test_a_saved_wrapper_reads_each_page_as_the_whole_site_was_read(saved, things):
    wrapper = load(saved)
    assert [t for url in sorted(SHOP) for t in wrapper.extract(SHOP[url], url)] == things
    assert list(wrapper.extract_all(SHOP)) == things


@pytest.mark.parametrize("encode", [str, lambda html: html.encode("cp1252", "xmlcharrefreplace")])
def test_only_bytes_heed_the_declared_encoding(saved, things, encode):
    url, title = things[0]["url"], things[0]["title"]
    html = SHOP[url].replace("utf-8", "windows-1252").replace(title, "Tente légère")
    assert [thing["title"] for thing in load(saved).extract(encode(html), url)] == ["Tente légère"]


def test_a_crawled_list_gives_many_and_what_went_wrong_is_logged(caplog, tmp_path):
    with serve_campsites() as site:
        wrapper = learn([tmp_path / "missing", site.url], max_pages=2, delay=0, render="never")
    path, html = list(campsite_pages().items())[-1]
    assert len(wrapper.extract(html, site.url.rstrip("/") + path)) == 8
    assert "missing: no such file" in caplog.text
    assert f"{site.url}: partial" in caplog.text


def test_a_site_with_no_objects_says_so(caplog):
    pages = [("https://blog.example/", "<p>Hello")]
    assert list(extract(pages)) == list(learn(pages).extract_all(pages)) == []
    assert caplog.text.count("No objects found") == 2


@pytest.mark.parametrize(
    ("source", "options", "cause"),
    [
        ([], {}, "no pages were given"),
        ("missing.warc", {}, "missing.warc: no such file"),
        ("<html>", {}, r"\[\(url, html\)\]"),
        (("missing.warc", "<html>"), {}, r"\[\(url, html\)\]"),
        ([("<html>", "page")], {}, "expected a page's URL"),
        ([("page", None)], {}, "page: expected its HTML"),
        ([7], {}, "expected a source or a pair"),
        (SHOP, {"objects": "all"}, "objects should be one of"),
        (SHOP, {"fields": ["size:big"]}, "unknown type 'big'"),
        (SHOP, {"render": "yes"}, "render must be"),
        (SHOP, {"max_pages": 0}, "at least 1"),
    ],
)
def test_bad_input_names_its_cause(source, options, cause):
    with pytest.raises(InputError, match=cause):
        list(extract(source, **options))


def test_a_file_that_is_no_wrapper_is_named(tmp_path):
    (tmp_path / "shop.json").write_text("{")
    with pytest.raises(InputError, match=r"shop\.json: the wrapper is not JSON"):
        load(tmp_path / "shop.json")


def test_applying_a_wrapper_imports_no_dagster_dbt_or_duckdb(saved, things):
    program = """if True:
        import sys, winnow
        print(len(winnow.load(sys.argv[1]).extract(sys.stdin.buffer.read(), sys.argv[2])))
        print(*{"dagster", "dbt", "duckdb"} & set(sys.modules))
    """
    url = things[0]["url"]
    command = [sys.executable, "-c", program, saved, url]
    assert subprocess.check_output(command, input=SHOP[url].encode()).split() == [b"1"]
