"""`winnow match`, on files as people have them."""

import csv
import gzip
import io
import json

import polars as pl
import pytest

ROWS = [
    {"site": "a", "title": "Varda KT450X kettle", "price": "19.50"},
    {"site": "a", "title": "#1 Café lamp, tall", "price": "7"},
    {"site": "b", "title": "VARDA Kettle KT 450 X", "price": "21.00"},
]


def as_csv(rows=ROWS, **dialect):
    text = io.StringIO()
    writer = csv.DictWriter(text, list(rows[0]), **dialect)
    writer.writeheader()
    writer.writerows(rows)
    return text.getvalue()


FORMS = {
    "plain.csv": lambda path: path.write_text(as_csv()),
    "packed.csv.gz": lambda path: path.write_bytes(gzip.compress(as_csv().encode())),
    "excel.csv": lambda path: path.write_text(f"sep=;\n{as_csv(delimiter=';')};;\n", "utf-8-sig"),
    "unicode.txt": lambda path: path.write_text(as_csv(delimiter="\t"), "utf-16"),
    "lines.jsonl": lambda path: path.write_text("\n".join(map(json.dumps, ROWS))),
    "table.parquet": lambda path: pl.DataFrame(ROWS).write_parquet(path),
    "book.xlsx": lambda path: pl.DataFrame(ROWS).write_excel(path),
}


@pytest.fixture
def match(winnow, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)

    def run(*arguments, **expected):
        result = winnow("match", *arguments, **expected)
        result.rows = list(csv.DictReader(io.StringIO(result.stdout)))
        return result

    return run


@pytest.mark.parametrize("name", FORMS)
def test_each_form_gives_the_same_rows_with_their_products(match, tmp_path, name):
    FORMS[name](tmp_path / name)
    rows = match(name).rows
    assert [row.pop("product_id") for row in rows] == ["1", "2", "1"]
    assert [bool(row.pop("match_confidence")) for row in rows] == [True, False, True]
    assert rows == ROWS
    assert [path.name for path in tmp_path.iterdir()] == [name]


def test_files_are_sites_and_keep_their_own_columns(match, tmp_path):
    (tmp_path / "north.csv").write_text(
        "Title,product_id,EAN\nKettle,7,36000291452\n=1+1,8,4E+12\n"
    )
    (tmp_path / "south.csv").write_text("gtin,title\n036000291452,Wasserkocher\n")
    result = match("north.csv", "south.csv", "--reasons")
    shown = ("Title", "site", "source_product_id", "product_id", "match_reason")
    assert [tuple(map(row.get, shown)) for row in result.rows] == [
        ("Kettle", "north", "7", "1", "the same GTIN as at south"),
        ("'=1+1", "north", "8", "2", "no other site has it"),
        ("Wasserkocher", "south", "", "1", "the same GTIN as at north"),
    ]
    assert "north.csv: GTINs that are not valid, and were not used: 1" in result.stderr


@pytest.mark.parametrize(
    ("name", "content", "cause"),
    [
        ("offers.csv", b"name,price\nKettle,3\n", "no column is named title"),
        ("offers.jsonl", b'{"name": "Kettle"}', "no column is named title; it has name"),
        ("offers.csv", b"title\nKettle,3\n", "line 2: 2 cells under 1 headings"),
        ("offers.csv.gz", gzip.compress(b"title\nKettle\n")[:-6], "damaged or cut short"),
        ("offers.parquet", b"title\nKettle\nLamp\n", "not a Parquet file"),
    ],
)
def test_a_bad_file_is_named_with_the_cause(match, tmp_path, name, content, cause):
    (tmp_path / name).write_bytes(content)
    result = match(name, exit_code=1)
    assert f"Error: {name}" in result.stderr and cause in result.stderr
    assert result.stdout == ""


def test_offers_past_the_limit_are_refused(match, tmp_path, monkeypatch):
    monkeypatch.setattr("extractors.matching.files.MAX_OFFERS", 2)
    (tmp_path / "offers.csv").write_text(as_csv())
    assert "over the limit of 2 offers" in match("offers.csv", exit_code=1).stderr
